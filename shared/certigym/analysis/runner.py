"""One evaluation through verifiers' own runner. Nothing is uploaded."""

import asyncio
import io
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from certigym.analysis.results import Rollout, read_rollouts
from certigym.puzzle.settings import OWN_KEY_VAR
from certigym.tasks.config import Config

TRACES_FILE = "traces.jsonl"
POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Model:
    name: str
    base_url: str
    api_key_var: str = OWN_KEY_VAR
    sampling: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    env: str
    options: Config
    model: Model
    folder: Path
    rollouts: int = 1
    concurrency: int = 128

    @property
    def traces(self) -> Path:
        return self.folder / TRACES_FILE

    def play(self, on_progress: Callable[[int], object]) -> list[Rollout]:
        """Play what the folder does not hold yet; `on_progress` gets the count finished."""
        asyncio.run(self._play(on_progress))
        return list(read_rollouts(self.traces))

    async def _play(self, on_progress: Callable[[int], object]) -> None:
        from verifiers.v1.cli.eval.runner import run_eval
        from verifiers.v1.configs.cli.eval import EvalConfig

        config = EvalConfig.model_validate(
            {
                "env": {"taskset": {"id": self.env, **self.options.given()}},
                "model": self.model.name,
                "client": {"base_url": self.model.base_url, "api_key_var": self.model.api_key_var},
                "sampling": self.model.sampling,
                "num_rollouts": self.rollouts,
                "max_concurrent": self.concurrency,
                "output_dir": self.folder.parent,
                "run": {"name": self.folder.name},
                "resume": self.traces.exists(),
                "push": False,
                "rich": None,
            }
        )
        watcher = asyncio.create_task(self._watch(on_progress))
        try:
            # With nothing left to resume, the runner prints a note and exits.
            with suppress(SystemExit), redirect_stdout(io.StringIO()):
                await run_eval(config)
        finally:
            watcher.cancel()

    async def _watch(self, on_progress: Callable[[int], object]) -> None:
        """The runner has no progress hook, but it appends a line for each episode."""
        finished = 0
        while not self.traces.exists():
            await asyncio.sleep(POLL_SECONDS)
        with self.traces.open("rb") as lines:
            while True:
                finished += sum(line.endswith(b"\n") for line in lines)
                on_progress(finished)
                await asyncio.sleep(POLL_SECONDS)
