"""The drivers that only a cluster needs."""

from collections.abc import Iterator
from contextlib import contextmanager

from patternhall.server.adapters.db.threaded_store import CannotStart


@contextmanager
def cluster_extra(needed_by: str) -> Iterator[None]:
    """Turn a failed import of the cluster's drivers into CannotStart."""
    try:
        yield
    except ImportError as missing:
        raise CannotStart(
            f"{needed_by} needs the extra `cluster` ({missing.name or 'a driver'} is missing): "
            "run pip install '.[cluster]' in Patternhall's source folder"
        ) from None
