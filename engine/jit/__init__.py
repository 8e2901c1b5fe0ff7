"""Kernels, and the records that they work on. Only this package knows Numba's internals."""
