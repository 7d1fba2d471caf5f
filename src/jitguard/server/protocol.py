"""The one module that knows the SDK of the Model Context Protocol."""

import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from importlib import metadata
from pathlib import Path

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from jitguard.api import Repo
from jitguard.budget import BackgroundJob
from jitguard.errors import JitguardError
from jitguard.report import agent
from jitguard.server.folders import root_for
from jitguard.server.tools import TOOLS, Call, read_call
from jitguard.settings import Options

PATIENCE = 45.0  # seconds; many clients give up after 60
_MOST_OPEN = 4  # repositories and worktrees, whose histories stay in memory
_INSTRUCTIONS = (
    "jitguard knows which code in this git repository was fixed or reverted before. Call "
    "check_change before you commit. Read the commit behind each finding, then mend the change or "
    "tell the user why it is right. Do not reshape code just to lower its risk level."
)
_STILL_BUSY = (
    "no answer yet, so nothing was checked: a long history is read once, and that goes on. "
    "Call again in a minute"
)


def serve(folder: Path) -> None:
    """Until the client closes stdin."""
    # A signal then ends the process at once. The SDK would first wait for a line on stdin.
    BackgroundJob(lambda: asyncio.run(_Session(folder).run())).result()


class _Session:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open = lru_cache(_MOST_OPEN)(partial(Repo, Options()))
        # One job at a time, so that calls wait for history to be read and do not each read it.
        self._worker = ThreadPoolExecutor(1)

    async def run(self) -> None:
        server = Server(
            "jitguard",
            version=metadata.version("jitguard"),
            instructions=_INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        server.middleware.clear()  # it holds the SDK's telemetry
        async with stdio_server() as (requests, responses):
            self._worker.submit(self._warm_up)  # if this fails, so will a call, which says why
            await server.run(requests, responses, server.create_initialization_options())

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        harmless = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
        tools = [
            types.Tool(
                name=name,
                description=" ".join(str(tool.__doc__).split()),
                input_schema=tool.model_json_schema(),
                annotations=harmless,
            )
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(
        self, _: object, request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            call = read_call(request.name, request.arguments or {})
            job = asyncio.wrap_future(self._worker.submit(self._answer, call))
            text, is_error = await asyncio.wait_for(job, PATIENCE), False
        except TimeoutError:
            text, is_error = agent.error_line(JitguardError(_STILL_BUSY)), True
        except Exception as error:
            text, is_error = agent.error_line(error), True
        # Python counts objects and not bytes, so it would let many calls' arrays pile up.
        self._worker.submit(gc.collect)
        content = types.TextContent(type="text", text=text)
        return types.CallToolResult(content=[content], is_error=is_error)

    def _answer(self, call: Call) -> str:
        root = root_for(self._folder, call.folder)
        return agent.under_heading(root, call.answer(self._open(root)))

    def _warm_up(self) -> None:
        with self._open(root_for(self._folder, "")).pipeline() as pipeline:
            pipeline.warm_up()
        gc.freeze()  # so that collecting need not look through the libraries
