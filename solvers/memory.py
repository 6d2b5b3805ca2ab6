"""What a process that runs neural networks does with the memory that it has freed."""

import ctypes
import os
import platform
from functools import cache

M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD = -1, -2, -3
MEGABYTE = 2**20


@cache
def reuse_freed_memory() -> None:
    """glibc returns each large tensor's pages to the kernel, and faulting them in again takes a seventh of the time."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 32 * MEGABYTE)
        mallopt(M_TRIM_THRESHOLD, 512 * MEGABYTE)
        mallopt(M_TOP_PAD, 64 * MEGABYTE)


def keep_few_kernels() -> None:
    """oneDNN keeps a kernel for each shape of product, 1,024 by default, and nearly every prompt has a new length."""
    for cache_size in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache_size, "64")


def return_freed_memory() -> None:
    """For when what comes next could reuse little of it: a long text's large tensors, or another model's work."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
