"""`--ray` against a cluster of one node on loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CLUSTER = """
import sys, ray
from unittest import mock
# Ray's API server asks cloud metadata addresses where it runs, even with usage reporting off.
mock.patch("ray._private.node.Node.start_api_server").start()
context = ray.init(num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1")
print(context.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""
LOOPBACK_ONLY = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # or each worker would install the project again
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system: keep every service on loopback
}


def test_ray_builds_and_validates_the_same_tasks(tmp_path):
    def certigym(*words):
        command = [Path(sys.executable).with_name("certigym"), *map(str, words)]
        return subprocess.check_output(command, cwd=tmp_path, env=variables)

    variables = os.environ | LOOPBACK_ONLY
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", CLUSTER], env=variables, text=True, **pipes
    ) as ray:
        address = ray.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        certigym("build", "certigym-mix", "-n", 12, "--out", "ray.jsonl", "--ray", address)
        report = json.loads(certigym("validate", "ray.jsonl", "--ray", address, "--json"))
    certigym("build", "certigym-mix", "-n", 12, "--out", "local.jsonl")
    assert (tmp_path / "ray.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()
    assert [tally["agreed"] for tally in report["environments"].values()] == [3] * 4
