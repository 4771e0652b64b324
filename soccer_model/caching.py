"""Memoisation that is freed with the object that it is about."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Concatenate


def cache_on_owner[Owner, **P, R](
    maxsize: int,
) -> Callable[[Callable[Concatenate[Owner, P], R]], Callable[Concatenate[Owner, P], R]]:
    """Like `lru_cache`, but each first argument stores its own cache.

    A module-level cache would keep every replaced dataset in a server's memory.
    """

    def add_cache(
        function: Callable[Concatenate[Owner, P], R],
    ) -> Callable[Concatenate[Owner, P], R]:
        attribute = f"_cache:{function.__module__}.{function.__qualname__}"

        @wraps(function, updated=())
        def call_cached(owner: Owner, /, *args: P.args, **kwargs: P.kwargs) -> R:
            if attribute not in vars(owner):
                vars(owner)[attribute] = lru_cache(maxsize)(partial(function, owner))
            result: R = vars(owner)[attribute](*args, **kwargs)
            return result

        return call_cached

    return add_cache
