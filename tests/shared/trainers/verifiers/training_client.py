"""Rollouts through prime-rl's client, against a stand-in for vLLM's token endpoint on loopback.

It needs nothing but an installed shoot-scheduling, so the install tests run it as a script.
"""

import asyncio
import os
import tempfile
from pathlib import Path

import verifiers.v1 as vf
from aiohttp import web
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

import shoot_scheduling

MARKERS = [
    *("<|im_start|>", "<|im_end|>", "<|endoftext|>", "<think>", "</think>"),
    *("<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"),
]
CONTEXT = 20_000
KEY = "sk-training-0123456789"
VARIABLES = {"HF_HUB_OFFLINE": "1", "CERTIGYM_TEST_KEY": KEY}


def byte_tokenizer(folder):
    """One token a byte, and Qwen3's markers."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({byte: number for number, byte in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(MARKERS)
    tokenizer.save(f"{folder}/tokenizer.json")
    Path(folder, "tokenizer_config.json").write_text(
        '{"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": "<|im_end|>"}'
    )
    return tokenizer


def engine(tokenizer, script):
    """Each request takes the script's next (text, finish reason); with no text it is refused."""

    async def generate(request):
        text, finish = script.pop(0)
        if text is None:
            raise web.HTTPUnauthorized(text=f"bad key: {request.headers['Authorization']}")
        tokens = tokenizer.encode(text + "<|im_end|>" * (finish == "stop")).ids
        logprobs = [{"token": f"token_id:{token}", "logprob": -0.5} for token in tokens]
        choice = {"token_ids": tokens, "logprobs": {"content": logprobs}, "finish_reason": finish}
        return web.json_response({"request_id": "scripted", "choices": [choice]})

    async def listing(request):
        return web.json_response({"data": [{"id": "policy", "max_model_len": CONTEXT}]})

    app = web.Application()
    app.add_routes([web.post("/inference/v1/generate", generate), web.get("/v1/models", listing)])
    return web.AppRunner(app)


async def check(folder):
    script = []
    runner = engine(byte_tokenizer(folder), script)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    client = vf.TrainClientConfig(
        base_url=f"http://127.0.0.1:{runner.addresses[0][1]}/v1",
        api_key_var="CERTIGYM_TEST_KEY",
        renderer={"name": "qwen3"},
        renderer_model_name=folder,
    )
    context = vf.ModelContext(client=client, model="policy", sampling=vf.SamplingConfig())

    async def rollout(*turns, **options):
        env = shoot_scheduling.load_environment(1, **options)
        script[:] = turns
        async with env.serving():
            [trace] = (await env.run_episode(next(iter(env.taskset)), context)).traces
        assert not script, trace.errors
        return trace

    [task] = shoot_scheduling.load_environment(1).taskset
    answer = shoot_scheduling.solve(task.data.instance).reply
    right = f"<think>\nLet me see.\n</think>\n\n{answer}"
    try:
        trace = await rollout((right, "stop"))
        assert (trace.ok, trace.reward) == (True, 1), trace.errors
        [sample] = trace.branches
        assert sum(sample.sampled_mask) == trace.num_output_tokens > len(answer)

        for finish in ("length", "abort", "repetition"):
            trace = await rollout((right, finish))
            assert (trace.ok, trace.reward, trace.metrics["cut_off"]) == (True, 0, 1), finish

        trace = await rollout((f"<think>\n{answer}", "stop"))
        assert (trace.reward, trace.metrics["reasoning_only"]) == (0, 1)

        reweighed = {"rewards": {"binary": {"weight": 1}}}
        trace = await rollout((right, "abort"), (right, "stop"), max_attempts=2, task=reweighed)
        assert (trace.reward, trace.info["cut_off_replies"]) == (2 * 0.9, [0])

        trace = await rollout(("no " * CONTEXT, "stop"), max_attempts=2)
        assert (trace.ok, trace.stop_condition, trace.metrics["cut_off"]) == (True, "too_long", 1)

        trace = await rollout((None, None))
        assert "bad key" in trace.last_error.message
        assert KEY not in str(trace.to_record())
    finally:
        await runner.cleanup()


if __name__ == "__main__":
    os.environ |= VARIABLES
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(check(temporary))
