"""Adaptive rows as a dataset that TRL takes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import datasets


def trl_stream(rows: Iterator[dict[str, Any]]) -> datasets.IterableDataset:
    """A `train_dataset` of the rows of `load_adaptive`, each drawn just before it is used."""
    import datasets

    dataset = datasets.IterableDataset.from_generator(partial(_on_every_rank, rows))
    # TRL shuffles through a buffer of 1,000 rows, which would leave the level that far behind.
    dataset.shuffle = lambda *_, **__: dataset
    return dataset


def _on_every_rank(rows: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A group's rollouts may be spread over ranks, so the first rank draws for all of them."""
    from accelerate import PartialState
    from accelerate.utils import broadcast_object_list

    while True:
        [row] = broadcast_object_list([next(rows) if PartialState().is_main_process else None])
        yield {"scoring": None, **row}  # every row needs the same columns
