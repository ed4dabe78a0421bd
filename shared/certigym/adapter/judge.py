"""verifiers' reference judge as a second opinion that can never cost a rollout."""

import asyncio
from typing import Any

import verifiers.v1 as vf

from certigym.options import Judge

JUDGE_SECONDS = 120


async def second_opinion(
    judge: Judge, data: vf.TaskData, answer: str, trace: vf.Trace[Any, Any, Any]
) -> None:
    question = vf.WireTaskData.model_validate({"prompt": data.prompt, "answer": answer})
    try:
        config = vf.ReferenceJudgeConfig.model_validate(judge.model_dump(exclude_none=True))
        async with asyncio.timeout(JUDGE_SECONDS):
            opinion = await vf.ReferenceJudge(config).score(question, trace)
    except Exception as error:
        trace.info["judge_error"] = f"{type(error).__name__}: {error}"
        trace.record_metric("judge_failed", 1)
    else:
        trace.record_reward("judge", opinion, weight=0)
        trace.record_metric("judge_failed", 0)
