"""Helpers that several test modules share."""

from certigym import registry


def make_tasks(env, count, **options):
    environment = registry.environment(env)
    options = environment.options.parse({"num_examples": count, "workers": 1, **options})
    return list(environment.tasks(options))


def prompt_of(task):
    return task.prompt[-1]["content"]
