"""Bounds, heuristics and provers. `exact` is the way in; `sat` and `milp` only cross-check."""
