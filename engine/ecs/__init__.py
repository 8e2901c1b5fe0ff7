"""Entities in esper, their numbers in NumPy, and the inner loops in Numba."""
