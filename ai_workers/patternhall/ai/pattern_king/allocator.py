"""Keeps the memory of a search's short-lived arrays in the process."""

import numpy as np

LARGEST = 16 << 20


def keep_freed_memory() -> None:
    """Make glibc keep freed memory, or every page faults in again after each batch.

    Once it has seen a block of this size freed, it keeps up to twice as much for reuse.
    """
    np.empty(LARGEST, np.uint8)
