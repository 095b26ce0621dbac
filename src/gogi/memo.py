"""What has been worked out once for a word, kept within a fixed limit."""

from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value | None]):
    """Gives `None` for a key that it lacks, and forgets those that are out of use. Threads can share it.

    Unlike `functools.lru_cache`, it lets a cheap key stand for a costly argument:

    >>> memo = Memo(limit=1)
    >>> [memo[key] or memo.keep(key, number) for number, key in enumerate("abacb", 1)]
    [1, 2, 1, 4, 5]
    """

    def __init__(self, limit: int = 40_000) -> None:
        self._limit = limit
        self._older: dict[Key, Value | None] = {}

    def __missing__(self, key: Key) -> Value | None:
        value = self._older.get(key)
        return value if value is None else self.keep(key, value)

    def keep(self, key: Key, value: Value) -> Value:
        if len(self) >= self._limit:
            self._older = self.copy()
            self.clear()
        self[key] = value
        return value
