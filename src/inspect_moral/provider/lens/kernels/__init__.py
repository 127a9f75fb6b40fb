"""bfloat16 kernels for CPUs with AVX-512 BF16. Each replaces one torch operation, and is tested against it.

Numba compiles them, so no C++ compiler is needed, and keeps the code for later runs.
"""
