"""The sections of the benchmark, one module for each kind of interface."""
