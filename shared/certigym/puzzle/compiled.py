"""Decorators for a puzzle's numba kernels. Only a package that requires numba may import this.

numba refreshes a cached kernel only when the kernel's own file changes, so after a change to
anything that it calls from another file, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def inner(function: F) -> F:
    """For a function that only compiled code calls."""
    return register_jitable(error_model="numpy")(function)


def outer(*argument_types: Any) -> Callable[[F], F]:
    """For a function that Python calls. It is cached, and compiled on first use.

    With its argument types it is compiled on import, which then counts against no time limit.
    """
    signatures = [argument_types] if argument_types else None
    compiled = partial(numba.njit, signatures, nogil=True, error_model="numpy")

    def decorate(function: F) -> F:
        try:
            return cast(F, compiled(cache=True)(function))
        except RuntimeError:  # no folder to cache in, so each process compiles for itself
            return cast(F, compiled()(function))

    return decorate
