"""CP-SAT with a three-way result, so that a timeout can never pass for a proof."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, CpSolver

Result = Literal["solved", "infeasible", "timeout"]

PLAIN_SEARCH = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    # Above 0, CP-SAT can lose an equality between small domains, and then aborts the process.
    "max_domain_size_when_encoding_eq_neq_constraints": 0,
}
"""For models on which preparation costs more than it saves. ortools 9.15 can call a feasible model
infeasible with these settings or with its own, so a refutation needs a second opinion. Leave
`new_linear_propagation` on: without it, CP-SAT aborts the process on some sound models."""


@dataclass(frozen=True)
class Finding:
    result: Result
    """`solved` includes the proof of optimality where the model has an objective."""
    solver: CpSolver


def new_model() -> CpModel:
    from ortools.sat.python import cp_model

    return cp_model.CpModel()


def search(model: CpModel, time_limit: float, **parameters: float) -> Finding:
    """Solve with one worker, unless `parameters` (fields of SatParameters) say otherwise."""
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    defaults = {
        "num_workers": 1,
        "max_time_in_seconds": max(time_limit, 0.0),
        # Its own handler would turn Ctrl-C into a timeout, and is not safe in threads.
        "catch_sigint_signal": False,
    }
    for name, value in (defaults | parameters).items():
        setattr(solver.parameters, name, value)
    status = _solve(solver, model)
    if status == cp_model.MODEL_INVALID:
        raise RuntimeError(f"invalid CP-SAT model: {model.validate() or solver.solution_info()}")
    if status == cp_model.OPTIMAL:
        return Finding("solved", solver)
    return Finding("infeasible" if status == cp_model.INFEASIBLE else "timeout", solver)


def _solve(solver: CpSolver, model: CpModel) -> Any:
    """In another thread, so that this one can still take Ctrl-C and stop the search."""
    with ThreadPoolExecutor(1) as thread:
        status = thread.submit(solver.solve, model)
        try:
            return status.result()
        finally:
            while not status.done():  # a stop that comes before the search starts is lost
                solver.stop_search()
                wait([status], timeout=0.05)
