"""Runs an agent's tools at most once, and never after Stop, behind the Runglass gateway.

The gateway's ledger decides. This module only claims each call before it runs, and reports what came of it.
"""

from __future__ import annotations

import asyncio
import dataclasses
import functools
import http.client
import inspect
import ipaddress
import json
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast, overload
from urllib.parse import urlsplit

__all__ = ["Guard", "NotRun", "ToolCancelled"]

_Tool = TypeVar("_Tool", bound=Callable[..., Any])
_Json = dict[str, Any]
_Message = MutableMapping[str, Any]
_App = Callable[[_Message, Callable[[], Awaitable[_Message]], Callable[[_Message], Awaitable[None]]], Awaitable[None]]

_TIMEOUT_SECONDS = 60
# A report counts once however often it is sent, so it can wait for a gateway that is restarting.
_REPORT_PAUSES_SECONDS = (0, 0.5, 2, 5)


class NotRun(Exception):
    """The tool was not run here. `status` is what the gateway says of the call, or `unreachable`."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(f"The tool was not run: {reason}")
        self.status = status


class ToolCancelled(Exception):
    """A tool raises this to say that it stopped before it had any effect."""


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    return dataclasses.asdict(value) if dataclasses.is_dataclass(value) and not isinstance(value, type) else str(value)


def _as_json(value: Any) -> Any:
    """Describes what JSON cannot hold, so that no value keeps a call from being claimed or reported."""
    try:
        return json.loads(json.dumps(value, default=_plain, allow_nan=False))
    except (TypeError, ValueError):
        return repr(value)


@dataclasses.dataclass(frozen=True)
class _Run:
    url: str
    token: str = dataclasses.field(repr=False)

    def claim(self, call: _Json) -> _Json:
        """Gives the go-ahead or an earlier result, and raises at any other answer."""
        try:
            grant = self._post("claim", call)
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise NotRun("unreachable", f"the gateway could not be asked ({error}).") from error
        if grant["status"] not in ("go", "completed"):
            raise NotRun(grant["status"], f"the gateway says that this call is {grant['status']}.")
        return grant

    def report(self, grant: _Json, outcome: _Json) -> None:
        """Never raises, as the tool has run. With no report, the gateway says that its outcome is unknown."""
        for pause in _REPORT_PAUSES_SECONDS:
            time.sleep(pause)
            try:
                self._post("report", {"ticket": grant["ticket"], **outcome})
                return
            except (OSError, ValueError, http.client.HTTPException) as error:
                logging.getLogger(__name__).warning("A tool's outcome could not be reported: %s", error)

    def _post(self, route: str, body: _Json) -> _Json:
        # Unlike urllib, this hands the token to no proxy and follows no redirect.
        url = urlsplit(self.url)
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        connection = kind(url.hostname or "", url.port or kind.default_port, timeout=_TIMEOUT_SECONDS)
        try:
            headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
            connection.request("POST", f"{url.path}/{route}", json.dumps(body).encode(), headers)
            response = connection.getresponse()
            answer = json.load(response) if response.status == 200 else None
        finally:
            connection.close()
        if not isinstance(answer, dict) or "status" not in answer:
            raise ValueError(f"it answered {response.status} with no status of a call")
        return answer


def _completed(output: Any) -> _Json:
    return {"status": "completed", "output": _as_json(output)}


def _failed(error: BaseException) -> _Json:
    if isinstance(error, ToolCancelled):
        return {"status": "cancelled"}
    # An exception's message may hold secrets, so only its kinds are sent. The gateway tells a timeout by them.
    raised = [kind.__name__ for kind in type(error).__mro__]
    return {"status": "failed", "error": f"The tool raised {raised[0]}.", "raised": raised}


def _call_in(name: str, arguments: _Json) -> _Json:
    """Finds the call's id in an argument `tool_call_id`, or in a context that has one, as pydantic-ai's does."""
    context = next((value for value in arguments.values() if hasattr(value, "tool_call_id")), None)
    call_id = arguments.get("tool_call_id") or getattr(context, "tool_call_id", None)
    if not call_id:
        raise TypeError(f"{name} must take its run's context, or the call's id as `tool_call_id`.")
    given = {key: value for key, value in arguments.items() if key not in ("self", "tool_call_id")}
    values = {key: value for key, value in given.items() if context is None or value is not context}
    return {"toolCallId": call_id, "name": name, "input": _as_json(values), "step": getattr(context, "run_step", None)}


class Guard:
    """A decorator for the tools of one app.

    `gateways` are the host names and IP networks that a request may name as its gateway.
    """

    def __init__(self, gateways: Collection[str] = ("localhost", "127.0.0.0/8", "::1")) -> None:
        self._names = set(gateways)
        self._networks = [ipaddress.ip_network(entry) for entry in gateways if "/" in entry]
        self._declared: dict[str, str] = {}
        self._run: ContextVar[_Run | None] = ContextVar("runglass_run", default=None)

    @overload
    def __call__(self, tool: _Tool, /) -> _Tool: ...
    @overload
    def __call__(self, /, *, name: str | None = None, only_reads: bool = False) -> Callable[[_Tool], _Tool]: ...
    def __call__(self, tool: Any = None, /, *, name: str | None = None, only_reads: bool = False) -> Any:
        """Guards a tool. `name` is the one that the model calls it by, if that is not the function's."""
        if tool is None:
            return lambda tool: self._guarded(tool, name or tool.__name__, only_reads)
        return self._guarded(tool, name or tool.__name__, only_reads)

    @contextmanager
    def serving(self, headers: Mapping[str, str]) -> Iterator[dict[str, str]]:
        """Ties the tools that are called inside it to a request's run. Gives the headers to add to the response."""
        given = {key.lower(): value for key, value in headers.items()}
        url, token = given.get("runglass-guard-url"), given.get("runglass-guard-token")
        before = self._run.set(_Run(url, token) if url and token else None)
        try:
            yield {"Runglass-Guarded": ", ".join(self._declared.values())} if token and self._declared else {}
        finally:
            self._run.reset(before)

    def middleware(self, app: _App) -> _App:
        """`serving` for each request of an ASGI app: `app.add_middleware(guard.middleware)`."""

        async def serve(scope: _Message, receive: Any, send: Any) -> None:
            headers = {key.decode("latin-1"): value.decode("latin-1") for key, value in scope.get("headers", [])}
            with self.serving(headers) as added:

                async def send_declaring(message: _Message) -> None:
                    if message["type"] == "http.response.start":
                        pairs = [(key.lower().encode(), value.encode()) for key, value in added.items()]
                        message = {**message, "headers": [*message.get("headers", []), *pairs]}
                    await send(message)

                await app(scope, receive, send_declaring)

        return serve

    def _current(self) -> _Run:
        run = self._run.get()
        if run is None:
            raise NotRun("unreachable", "its request did not come through a gateway and the guard's middleware.")
        host = urlsplit(run.url).hostname or ""
        try:
            is_listed = any(ipaddress.ip_address(host) in network for network in self._networks)
        except ValueError:
            is_listed = False
        if not is_listed and host not in self._names:
            raise NotRun("unreachable", f"{host} is not among the guard's `gateways`.")
        return run

    def _guarded(self, tool: _Tool, name: str, only_reads: bool) -> _Tool:
        if inspect.isgeneratorfunction(tool) or inspect.isasyncgenfunction(tool):
            raise TypeError(f"{name} is a generator, whose work would come after its report.")
        self._declared[name] = f"{name};read" if only_reads else name
        signature = inspect.signature(tool)

        @functools.wraps(tool)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            run = self._current()
            grant = run.claim(_call_in(name, signature.bind(*args, **kwargs).arguments))
            if grant["status"] != "go":
                return grant.get("output")
            try:
                output = tool(*args, **kwargs)
            except BaseException as error:
                run.report(grant, _failed(error))
                raise
            # A plain function may hand back a coroutine, whose work is still to come.
            run.report(grant, {"status": "unknown"} if inspect.isawaitable(output) else _completed(output))
            return output

        @functools.wraps(tool)
        async def guarded_async(*args: Any, **kwargs: Any) -> Any:
            run = self._current()
            grant = await asyncio.to_thread(run.claim, _call_in(name, signature.bind(*args, **kwargs).arguments))
            if grant["status"] != "go":
                return grant.get("output")
            # The shields let a report go out though the task is being cancelled.
            try:
                output = await tool(*args, **kwargs)
            except BaseException as error:
                await asyncio.shield(asyncio.to_thread(run.report, grant, _failed(error)))
                raise
            await asyncio.shield(asyncio.to_thread(run.report, grant, _completed(output)))
            return output

        return cast(_Tool, guarded_async if inspect.iscoroutinefunction(tool) else guarded)
