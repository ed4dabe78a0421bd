"""The compiled solver for plain puzzles, and `solve` for any puzzle."""
