"""Findings as tables, curves and an HTML page."""
