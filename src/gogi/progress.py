"""Reports of long work. The library only reports; whoever calls `watch` decides what to show."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Watcher = Callable[[str, int | None], AbstractContextManager[Advance]]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def task(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a piece of work, giving a function to call with each amount done."""
    watcher = _watcher.get()
    return watcher(description, total) if watcher else nullcontext(lambda amount: None)


@contextmanager
def watch(watcher: Watcher | None) -> Iterator[None]:
    """Send the tasks opened inside the block to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
