"""One function over a stream of shards: in this process, on every core, or on a Dask cluster."""

import atexit
import gc
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from gogi.document import Passage
from gogi.grouping import grouped
from gogi.instance import Instance

if TYPE_CHECKING:
    from gogi.corpus.cluster import Cluster
    from gogi.corpus.processes import Processes

Shard = TypeVar("Shard")
Result = TypeVar("Result")
Text = TypeVar("Text", Passage, Instance)

_in_worker = ContextVar("in_worker", default=False)


@dataclass(frozen=True, slots=True)
class Workers:
    """Who does the work: `jobs` local processes (by default one a core), or a Dask `scheduler`."""

    jobs: int | None = None
    scheduler: str | None = None

    def map(
        self, setup: Callable[[], Callable[[Shard], Result]], shards: Iterable[Shard], *, worth: int = 2
    ) -> Iterator[Result]:
        """Yield the result of each shard, in order, reading only a few shards ahead.

        `setup` must pickle. Each worker calls it once, for the function that it applies to shards.
        Fewer shards than `worth` do not repay starting processes, and are done here.
        """
        shards = iter(shards)
        head = list(islice(shards, worth))
        if not self.scheduler and (len(head) < worth or self._jobs() == 1):
            yield from map(setup(), chain(head, shards))
            return
        pickled = pickle.dumps(setup)
        head += islice(shards, max(0, self._jobs() - worth))
        with closing(self._start(min(self._jobs(), len(head)))) as pool:
            pending: deque[Callable[[], Result]] = deque()
            for shard in chain(head, shards):
                pending.append(pool.submit(_apply, pickled, shard))
                while len(pending) > 2 * pool.size:
                    yield pending.popleft()()
            while pending:
                yield pending.popleft()()

    def _jobs(self) -> int:
        from loky import cpu_count

        return self.jobs or int(cpu_count())

    def _start(self, processes: int) -> "Cluster | Processes":
        from gogi.corpus.cluster import Cluster
        from gogi.corpus.processes import Processes

        return Cluster(self.scheduler) if self.scheduler else Processes(processes)


def batches(items: Iterable[Text], characters: int) -> Iterator[list[Text]]:
    """Group passages or instances into shards with at least this much text, but for the last."""
    return grouped(items, characters, lambda item: len(item.text))


def in_worker() -> bool:
    """Tell a `setup` that it runs beside others, so that it keeps to one thread."""
    return _in_worker.get()


def collect_rarely() -> None:
    """For a process of gogi's own: tagging makes many small objects and no cycles, so collecting is waste."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # or else Python would search every cache for cycles as it exits


def _apply(pickled: bytes, shard: Any) -> Any:
    return _function(pickled)(shard)


@lru_cache(maxsize=1)
def _function(pickled: bytes) -> Any:
    _in_worker.set(True)
    collect_rarely()
    return pickle.loads(pickled)()
