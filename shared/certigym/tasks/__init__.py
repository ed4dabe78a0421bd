"""From options to tasks: generators, files, the registry, workers and adaptive difficulty."""
