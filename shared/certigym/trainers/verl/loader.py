"""Adaptive rows for verl's `data.custom_dataloader`."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

from verl.trainer.ppo.utils import create_rl_dataset

from certigym.tasks import registry
from certigym.tasks.adaptive_rows import Adaptive
from certigym.tasks.export import for_verl
from certigym.trainers.verl.config import plain

Row = dict[str, Any]


class AdaptiveLoader:
    """Draws each training batch when verl asks for it; its usual loader reads 16 batches ahead.

    Validation reads `data.val_files`. Its rows carry the levels, since verl logs what a reward
    function returns only in validation.
    """

    def __init__(
        self,
        *,
        env: str,
        folder: str,
        _data_config: Any,
        _split: str,
        _batch_size: int,
        _tokenizer: Any,
        _processor: Any,
        _collate_fn: Callable[[list[Row]], Row],
        **options: Any,
    ) -> None:
        supply = registry.environment(env)
        config = supply.configure({"adaptive": folder, **plain(options)})
        self._adaptive = Adaptive(supply.name, config)
        self._env_of = {entry.name: entry.puzzle.name for entry in supply.entries(config)}
        self._batch_size, self._collate = _batch_size, _collate_fn
        self._held_out = None
        if _split == "val":
            self._held_out = create_rl_dataset(
                _data_config.val_files[:],  # a copy, since the dataset writes to it
                _data_config,
                _tokenizer,
                _processor,
                is_train=False,
                max_samples=_data_config.val_max_samples,
            )

    def __iter__(self) -> Iterator[Row]:
        rows = self._training_rows() if self._held_out is None else self._held_out_rows()
        while batch := list(islice(rows, self._batch_size)):
            yield self._collate(batch)

    def state_dict(self) -> dict[str, Any]:
        """verl resumes only a loader that has this. The folder holds all of the state."""
        return {}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """A stream on the same folder carries on at the same level, with fresh tasks."""

    def close(self) -> None:
        self._adaptive.close()

    def _training_rows(self) -> Iterator[Row]:
        for row in for_verl(self._adaptive):
            columns = {name: row[name] for name in ("data_source", "reward_model", "extra_info")}
            yield {**columns, "raw_prompt": row["prompt"], "index": row["extra_info"]["index"]}

    def _held_out_rows(self) -> Iterator[Row]:
        levels: dict[str, dict[str, float]] = {}
        for entry, level in self._adaptive.levels().items():
            env = self._env_of[entry]
            levels.setdefault(env, {})["level" if entry == env else f"level/{entry}"] = level
        for row in self._held_out or ():
            row["extra_info"]["levels"] = levels.get(row["data_source"], {})
            yield row
