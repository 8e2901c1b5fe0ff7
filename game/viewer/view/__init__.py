"""One match on the screen: its camera, its sounds, and moving through it in time."""
