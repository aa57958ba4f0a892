"""Keeps the memory of a search's short-lived arrays in the process."""

import numpy as np

LARGEST = 16 << 20


def keep_freed_memory() -> None:
    """Without this, glibc gives it back after each batch, and every page faults in again.

    Once it has seen a block of this size freed, it keeps up to twice as much for reuse.
    """
    np.empty(LARGEST, np.uint8)
