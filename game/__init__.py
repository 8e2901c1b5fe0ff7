"""The game: castles, mines, armies and their generals."""
