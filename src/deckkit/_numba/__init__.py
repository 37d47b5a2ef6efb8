"""Compiled code: which build this is, and choosing, compiling and keeping Numba's kernels."""
