"""Caches for the slow steps of `View.prepare_data` and `View.is_applicable`."""

from collections.abc import Callable
from weakref import WeakKeyDictionary


class LastResultCache[Value]:
    """Keeps the latest result, so that a selection or a drag does not recompute it."""

    def __init__(self) -> None:
        self._entry: tuple[object, Value] | None = None

    def get_or_compute(self, key: object, compute: Callable[[], Value]) -> Value:
        """Return the cached value if its key equals `key`; otherwise cache and return `compute()`."""
        entry = self._entry
        if entry is None or entry[0] != key:
            entry = self._entry = key, compute()
        return entry[1]


def cache_per_object[Key, Value](function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Cache the result of `function` for as long as its immutable argument exists."""
    results: WeakKeyDictionary[Key, Value] = WeakKeyDictionary()

    def get_result(key: Key) -> Value:
        if key not in results:
            results[key] = function(key)
        return results[key]

    return get_result
