"""What the two kernels share.

numba refreshes a cached kernel only when the kernel's own file changes, so after a change here,
delete the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def inner(function: F) -> F:
    """For a function that only compiled code calls."""
    return register_jitable(error_model="numpy")(function)


def entry(function: F) -> F:
    """For a function that Python calls. It is compiled on first use, and cached."""
    try:
        return cast(F, numba.njit(nogil=True, error_model="numpy", cache=True)(function))
    except RuntimeError:  # no folder to cache in, so each process compiles for itself
        return cast(F, numba.njit(nogil=True, error_model="numpy")(function))


@inner
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
