"""The episode: a local, tool-less rollout by default, with repair turns where asked for."""

from contextlib import AsyncExitStack

import verifiers.v1 as vf

from certigym.adapter.harness import shared_session
from certigym.adapter.task import PuzzleTask
from certigym.repair import feedback


class HostShellConfig(vf.BaseConfig):
    allow_host_shell: bool = False
    """Let a harness that executes code run on the subprocess runtime, that is, on this machine."""


class PuzzleEnvConfig(HostShellConfig, vf.SingleAgentEnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    """The policy. It has no tools and runs locally unless `harness` and `runtime` say otherwise."""


class PuzzleEnv(vf.SingleAgentEnv, vf.Env[PuzzleEnvConfig]):
    def __init__(self, config: PuzzleEnvConfig) -> None:
        _refuse_host_shell(config)
        super().__init__(config)
        self._held = AsyncExitStack()

    async def start(self) -> None:
        await self._held.enter_async_context(shared_session())

    async def stop(self) -> None:
        await self._held.aclose()

    async def run(self, task: vf.Task, agents: vf.Agents) -> None:  # type: ignore[type-arg]
        if not isinstance(task, PuzzleTask) or task.data.max_attempts == 1:
            return await super().run(task, agents)
        async with agents.agent.interaction(task) as interaction:
            segment = await interaction.turn()
            for _ in range(task.data.max_attempts - 1):
                repair = None if segment.terminated else feedback(task.grade(interaction.trace))
                if repair is None:
                    break
                segment = await interaction.turn(repair)
        return None


def _refuse_host_shell(config: PuzzleEnvConfig) -> None:
    # By the runtime itself, not by whether it was named: a saved config names every default.
    if not isinstance(config.agent.runtime, vf.SubprocessConfig):
        return
    if config.allow_host_shell or getattr(config.taskset, "allow_host_shell", False):
        return
    harness = config.agent_harnesses()["agent"]
    if vf.load_harness(harness).EXECUTES_CODE:
        raise ValueError(
            f"harness {harness.id!r} executes code, and the subprocess runtime would run the "
            "model's commands on this machine. Pass --env.agent.runtime.type docker (or another "
            "container runtime), or accept the risk with allow_host_shell=true "
            "(--env.taskset.allow-host-shell true)."
        )
