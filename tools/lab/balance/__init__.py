"""Goals for the game: stating them, verifying them, and tuning the rules until they are met."""
