"""Cheap features of each puzzle's tasks, for classifiers that look for shortcuts."""
