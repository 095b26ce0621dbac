"""Batches by size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def grouped(items: Iterable[Item], least: int, size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Group items in order, so that the sizes in each group but the last add up to at least `least`."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= least:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
