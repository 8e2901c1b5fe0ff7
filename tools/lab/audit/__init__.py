"""Finding the flaws in a game's balance, with no goals given."""
