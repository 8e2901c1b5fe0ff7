"""The map and all that stands, flies and lies on it."""
