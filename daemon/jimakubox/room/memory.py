"""Handing freed memory back to the system."""

import asyncio
import ctypes

RELEASE_SECONDS = 60


def release_freed_memory() -> None:
    """glibc by itself returns only the top of its heap.

    Each lecture loads the captioner's models afresh, and the gaps that this leaves would otherwise
    hold some 15 MB.
    """
    ctypes.CDLL(None).malloc_trim(ctypes.c_size_t(0))


async def release_for_ever() -> None:
    while True:
        await asyncio.sleep(RELEASE_SECONDS)
        release_freed_memory()
