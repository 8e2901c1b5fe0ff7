"""Intervals and ratings, from numbers alone."""
