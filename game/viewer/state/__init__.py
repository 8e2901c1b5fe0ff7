"""What is being played and what the spectator has chosen. Nothing here draws."""
