"""verifiers' reference judge as a second opinion that can never cost a rollout."""

import os
from typing import Any

from pydantic import Field, field_validator

from certigym.puzzle.settings import OWN_KEY_VAR, Settings
from certigym.puzzle.spec import Observer
from certigym.trainers.verifiers.secrets import hide_in_reply, secrets_in
from spatio_temporal.model import World
from spatio_temporal.solver import solve

JUDGE_SECONDS = 120
OPENAI_URL = "https://api.openai.com/v1"


class JudgeOptions(Settings):
    judge_model: str | None = Field(default=None, min_length=1)
    """A model that gives a second opinion on each rollout, with weight 0. Unset: no judge."""
    use_prime_inference: bool = True
    """Whether the judge runs at Prime Inference or at OpenAI."""
    judge_base_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    """The judge's endpoint, in place of either of those."""
    judge_api_key_var: str | None = Field(default=None, min_length=1)
    """The variable with its key. Unset: the provider's; CERTIGYM_API_KEY with judge_base_url."""

    @field_validator("judge_base_url")
    @classmethod
    def _no_password(cls, url: str | None) -> str | None:
        if url and secrets_in(url):
            raise ValueError("a password here would be saved in every trace; use judge_api_key_var")
        return url

    def endpoint(self) -> dict[str, str]:
        """Without a `base_url`, verifiers uses Prime Inference."""
        url, key = self.judge_base_url, OWN_KEY_VAR
        if url is None and self.use_prime_inference:
            key = "PRIME_API_KEY"
        elif url is None:
            url, key = os.environ.get("OPENAI_BASE_URL", OPENAI_URL), "OPENAI_API_KEY"
        return {"api_key_var": self.judge_api_key_var or key} | ({"base_url": url} if url else {})


async def second_opinion(options: JudgeOptions, data: Any, trace: Any) -> None:
    if options.judge_model is None:
        return
    import asyncio

    import verifiers.v1 as vf

    from certigym.trainers.verifiers.upstream import safe_message, secrets_of

    world, answer = solve(World.model_validate_json(data.instance), JUDGE_SECONDS)
    if world.question.lost_agent:
        answer = f"Any moves that lead to exactly the end shown, such as {answer}"
    question = vf.WireTaskData.model_validate({"prompt": data.prompt, "answer": answer})
    settings = {"model": options.judge_model, **options.endpoint()}
    config = vf.ReferenceJudgeConfig.model_validate(settings)
    try:
        judge = vf.ReferenceJudge(config)
        async with asyncio.timeout(JUDGE_SECONDS):
            opinion = await judge.score(question, trace)
    except Exception as error:
        trace.info["judge_error"] = safe_message(error, config)
        trace.record_metric("judge_failed", 1)
    else:
        trace.record_reward("judge", opinion, weight=0)
        trace.record_metric("judge_failed", 0)
    if calls := trace.info.get("judge_calls"):
        trace.info["judge_calls"] = hide_in_reply(calls, secrets_of(config))


OBSERVER = Observer(JudgeOptions, second_opinion)
