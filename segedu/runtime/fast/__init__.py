"""What kernels are built with. Importing any module here loads numba."""
