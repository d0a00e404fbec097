"""Handing freed memory back to the system."""

import ctypes


def release_freed_memory() -> None:
    """glibc by itself returns only the top of its heap, so the gaps below add up over a day."""
    ctypes.CDLL(None).malloc_trim(ctypes.c_size_t(0))
