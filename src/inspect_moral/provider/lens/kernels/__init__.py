"""bfloat16 kernels for CPUs with AVX-512 BF16. Each replaces one torch operation, and is tested against it.

Numba compiles them, so no C++ compiler is needed. It keeps the code in `__pycache__` until the kernel's own
file changes: after editing `vectors.py` or `launch.py`, delete that folder.
"""
