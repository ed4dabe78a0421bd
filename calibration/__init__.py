"""Benchmarks and measurements. README.md in this folder has the commands."""
