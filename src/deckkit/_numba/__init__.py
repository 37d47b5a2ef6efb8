"""Choosing Numba, and compiling and keeping its kernels."""
