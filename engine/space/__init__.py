"""Tile grids, search, distance fields and the neighbor index."""
