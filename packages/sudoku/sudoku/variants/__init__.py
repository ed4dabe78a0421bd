"""Sudokus with cages, thermometers and arrows: their solver, and how they are made."""
