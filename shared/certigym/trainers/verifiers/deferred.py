"""A verifiers task whose data is made only when something reads it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import verifiers.v1 as vf


class DeferrableTask(vf.Task):  # type: ignore[type-arg]
    """prime-rl resumes by calling `next()` once for every task already used, and reads none."""

    _make_data: Callable[[], Any]

    @classmethod
    def deferred(cls, make_data: Callable[[], Any], config: vf.TaskConfig) -> Self:
        task = cls(None, config)
        del task.data
        task._make_data = make_data
        return task

    @cached_property
    def data(self) -> Any:
        """Reached only by a deferred task, and only once."""
        data = self._make_data()
        del self._make_data
        return data

    def with_data(self, **update: Any) -> Self:
        if "data" in vars(self):
            return super().with_data(**update)
        return self.deferred(lambda: self.data.model_copy(update=update), self.config)

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle gets the data, not the means of making it."""
        data = self.data
        return vars(self) | {"data": data}
