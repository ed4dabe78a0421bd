"""Our own exact search, bounded by work. It shares nothing with the CP-SAT cross-check."""
