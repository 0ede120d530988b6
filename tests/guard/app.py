"""A FastAPI and pydantic-ai app that pays, on the library's test model.

At each point of a run it tells the test's own server, and waits for the answer. That server thus knows what ran.
"""

import asyncio
import socket
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import uvicorn
from fastapi import FastAPI, Request
from pydantic_ai import Agent, DeferredToolRequests, RunContext
from pydantic_ai.models.test import TestModel
from pydantic_ai.ui.ag_ui import AGUIAdapter
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from runglass_guard import Guard, ToolCancelled

guard = Guard()
app = FastAPI()
app.add_middleware(guard.middleware)
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
# Runs that are held must not use up the threads in which the guard makes its requests.
waiting = ThreadPoolExecutor(64)
FAULTS = {"decline": ValueError("Sample secret"), "timeout": TimeoutError(), "withdraw": ToolCancelled()}


def reach(thread: str, point: str) -> None:
    with opener.open(f"{sys.argv[1]}?thread={thread}&point={point}") as response:
        if fault := FAULTS.get(response.read().decode()):
            raise fault


async def reach_async(thread: str, point: str) -> None:
    await asyncio.get_running_loop().run_in_executor(waiting, reach, thread, point)


class PausingModel(TestModel):
    @asynccontextmanager
    async def request_stream(self, messages, settings, parameters, run_context=None):
        has_result = any(part.part_kind == "tool-return" for message in messages for part in message.parts)
        await reach_async(run_context.deps, "answering" if has_result else "thinking")
        async with super().request_stream(messages, settings, parameters, run_context) as stream:
            yield stream


@guard(name="pay")
def pay_sync(ctx: RunContext[str], cents: int, currency: str = "EUR") -> dict:
    reach(ctx.deps, "claimed")
    reach(ctx.deps, "paid")
    return {"receipt": f"{cents} {currency}"}


@guard
async def pay(ctx: RunContext[str], cents: int, currency: str = "EUR") -> dict:
    await reach_async(ctx.deps, "claimed")
    await reach_async(ctx.deps, "paid")
    return {"receipt": f"{cents} {currency}"}


async def announced(ctx: RunContext[str], **_arguments) -> None:
    await reach_async(ctx.deps, "announced")


@app.post("/{protocol}")
async def run(protocol: str, request: Request):
    """The words in a thread's id choose the kind of tool."""
    body = await request.json()
    thread = body["threadId"]
    await reach_async(thread, "received")
    agent = Agent(PausingModel(), deps_type=str, output_type=[str, DeferredToolRequests])
    tool = pay_sync if "blocking" in thread else pay
    agent.tool(tool, name="pay", args_validator=announced, requires_approval="asks" in thread)
    if protocol == "ag-ui":
        return await AGUIAdapter.dispatch_request(request, agent=agent, deps=thread)
    return await VercelAIAdapter.dispatch_request(request, agent=agent, deps=thread, sdk_version=6)


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])
