"""The optional Numba engine: choosing it, compiling kernels and keeping them on disk."""
