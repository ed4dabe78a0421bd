"""A rollout: local and tool-less by default, with as many turns as the task's episode takes."""

import resource
from contextlib import AsyncExitStack
from typing import Any

import verifiers.v1 as vf
from pydantic import model_validator
from verifiers.v1.interception import ElasticInterceptionPoolConfig
from verifiers.v1.runtimes import provision_runtime

from certigym.trainers.verifiers import REQUEST_TIMEOUT, transcript
from certigym.trainers.verifiers.harness import ChatHarness, shared_session
from certigym.trainers.verifiers.task import PuzzleTask, as_json
from certigym.trainers.verifiers.upstream import Upstream

ROLLOUTS_PER_SERVER = 8
"""Each interception server's HTTP pool scans all its connections for every request. verifiers'
default of 32 saves tunnels, which a local run does not need."""
OPEN_FILES = 10_240


class HostShellConfig(vf.BaseConfig):
    allow_host_shell: bool = False
    """Let a harness that executes code run on the subprocess runtime, that is, on this machine."""


class PuzzleEnvConfig(HostShellConfig, vf.SingleAgentEnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    """The policy. It has no tools and runs locally unless `harness` and `runtime` say otherwise."""

    @model_validator(mode="before")
    @classmethod
    def _own_harness_for_its_option(cls, given: Any) -> Any:
        """verifiers takes a harness that is configured but not named for `bash`."""
        match given:
            case {"agent": {"harness": {"request_timeout": _} as harness}, "taskset": taskset}:
                own = taskset.get("id") if isinstance(taskset, dict) else taskset.id
                return given | {"agent": given["agent"] | {"harness": {"id": own, **harness}}}
        return given


class PuzzleEnv(vf.SingleAgentEnv, vf.Env[PuzzleEnvConfig]):
    def __init__(self, config: PuzzleEnvConfig) -> None:
        local = isinstance(config.agent.runtime, vf.SubprocessConfig)
        harness = vf.load_harness(config.agent_harnesses()["agent"])
        # By the runtime itself, not by whether it was named: a saved config names every default.
        if local and harness.EXECUTES_CODE:
            _require_host_shell_allowed(config, harness.config.id)
        self._in_process = local and isinstance(harness, ChatHarness)
        if self._in_process and config.interception == ElasticInterceptionPoolConfig():
            pool = ElasticInterceptionPoolConfig(multiplex=ROLLOUTS_PER_SERVER)
            config = config.model_copy(update={"interception": pool})
        super().__init__(config)
        self._upstream = Upstream(getattr(harness.config, "request_timeout", REQUEST_TIMEOUT))
        self._held = AsyncExitStack()
        self._runtime: vf.Runtime | None = None

    async def start(self) -> None:
        _allow_many_connections()
        await self._held.enter_async_context(shared_session())
        # Our harness never touches its runtime, so one spares each rollout a folder of its own.
        # verifiers does not retry a rollout on a shared runtime, though.
        if self._in_process and self.config.agent.retries == vf.RetryConfig():
            shared = provision_runtime(self.config.agent.runtime)
            self._runtime = await self._held.enter_async_context(shared)

    async def stop(self) -> None:
        self._runtime = None
        await self._held.aclose()

    async def setup(self, agents: vf.Agents) -> None:
        self._upstream.guard(agents.agent)

    async def run(self, task: vf.Task, agents: vf.Agents) -> None:  # type: ignore[type-arg]
        episode = transcript.start(vars(task.data)) if isinstance(task, PuzzleTask) else None
        if episode is None or episode.max_replies == 1:
            await agents.agent.run(task, runtime=self._runtime)
            return
        async with agents.agent.interaction(task, runtime=self._runtime) as interaction:
            trace, segment = interaction.trace, await interaction.turn()
            while not segment.terminated and not trace.stop_condition:
                record = as_json(trace)
                feedback = episode.step(*transcript.replies(record)[-1]).feedback
                if feedback is None:
                    break
                trace.info[transcript.CONTINUED_NODES] = transcript.reply_nodes(record)
                segment = await interaction.turn(feedback)


def _require_host_shell_allowed(config: PuzzleEnvConfig, harness: str) -> None:
    if not (config.allow_host_shell or getattr(config.taskset, "allow_host_shell", False)):
        raise ValueError(
            f"harness {harness!r} executes code, and the subprocess runtime would run the "
            "model's commands on this machine. Pass --env.agent.runtime.type docker (or another "
            "container runtime), or accept the risk with allow_host_shell=true "
            "(--env.taskset.allow-host-shell true)."
        )


def _allow_many_connections() -> None:
    """A rollout in flight holds three sockets, so a soft limit of 1,024 would fail at about 300."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
