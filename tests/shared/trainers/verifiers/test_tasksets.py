"""Tasksets as prime-rl uses them: loaded, pulled, passed over and sent elsewhere."""

import copy
import pickle
import tomllib
from itertools import islice

import pytest
import verifiers.v1 as vf

import shoot_scheduling
from certigym.tasks.generation import GeneratedJob
from tests.support import ROOT, code_blocks, make_tasks

[RECIPE] = map(tomllib.loads, code_blocks(ROOT / "docs/verifiers.md", "toml"))


def shoots(count, **options):
    return shoot_scheduling.load_environment(count, workers=1, **options).taskset


def test_an_endless_taskset_says_so_on_its_class():
    assert type(shoots(-1)).INFINITE
    assert not type(shoot_scheduling.load_environment(num_tasks=2).taskset).INFINITE
    assert len({task.key for task in islice(shoots(-1), 50)}) == 50
    assert [task.data for task in shoots(-1).take(3)] == [task.data for task in shoots(3)]


def test_a_subclass_stays_itself_when_it_is_endless():
    class Own(shoot_scheduling.Taskset):
        pass

    endless = Own(shoots(-1).config)
    assert isinstance(endless, Own)
    assert type(endless).INFINITE


@pytest.mark.parametrize("count", [2, -1])
@pytest.mark.parametrize("clone", [copy.copy, lambda value: pickle.loads(pickle.dumps(value))])
def test_tasksets_and_tasks_can_be_copied_and_pickled(count, clone):
    taskset = shoots(count, seed=3)
    twin = clone(taskset)
    assert type(twin) is type(taskset)
    assert clone(next(iter(twin))).data == next(iter(taskset)).data


def test_passing_over_tasks_makes_none_of_them(monkeypatch):
    [expected] = make_tasks("shoot-scheduling", 1, seed_offset=2000)
    made, make = [], GeneratedJob.make
    monkeypatch.setattr(GeneratedJob, "make", lambda job: made.append(job.index) or make(job))
    tasks = iter(shoots(-1))
    for _ in range(2000):
        next(tasks)
    task = next(tasks)
    assert (task.key, task.data.idx, made) == (expected.id, 2000, [2000])


def test_the_default_options_survive_a_saved_config(environment):
    config = environment.load_environment().config
    assert vf.resolve_env_config(config.model_dump(mode="json")).taskset == config.taskset


def test_the_prime_rl_sources_load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for split in ("train", "eval"):
        for source in RECIPE["orchestrator"][split]["source"]:
            taskset = vf.load_environment(vf.resolve_env_config(source["env"])).taskset
            assert type(taskset).INFINITE is (split == "train")
            assert f"-{split}-" in next(iter(taskset)).key


def test_prime_rl_accepts_the_recipe():
    configs = pytest.importorskip("prime_rl.configs.rl", reason="see docs/verifiers.md")
    config = configs.RLConfig.model_validate(copy.deepcopy(RECIPE))
    assert all(source.group_size > 1 for source in config.orchestrator.train.source)
    context = config.inference.vllm.max_model_len
    assert config.orchestrator.seq_len == config.trainer.model.seq_len == context
    # The launcher hands each process its part as JSON.
    saved = config.orchestrator.model_dump(mode="json")
    again = type(config.orchestrator).model_validate(saved)
    assert [source.env.taskset for source in again.train.source] == [
        source.env.taskset for source in config.orchestrator.train.source
    ]
