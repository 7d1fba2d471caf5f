"""A model that follows a script, in the four protocols that coding agents' clients speak."""

import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

Json = dict[str, Any]


class Step(NamedTuple):
    """A call of a tool, or else the text that ends a turn."""

    tool: str = ""
    arguments: Json | None = None
    text: str = ""


class ModelServer(ThreadingHTTPServer):
    """Each request that offers tools gets the next step. Others, as for a title, get a word."""

    def __init__(self, steps: list[Step]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.steps = steps
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_step(self, request: Json) -> Step:
        if not request.get("tools"):
            return Step(text="Shop")
        self.requests.append(request)
        return self.steps.pop(0) if self.steps else Step(text="The script is over.")


class _Handler(BaseHTTPRequestHandler):
    server: ModelServer

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        protocol = next((each for end, each in _PROTOCOLS.items() if path.endswith(end)), None)
        if protocol is None:
            return self.send_error(404)
        step = self.server.next_step(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(step, f"call_{id(self)}_{len(self.server.requests)}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if protocol is _chat_completions:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_: object) -> None:
        pass


def _messages(step: Step, call: str) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": call, "type": "message", "role": "assistant", "content": [], "usage": usage}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
    if step.tool:
        block = {"type": "tool_use", "id": call, "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    reason = "tool_use" if step.tool else "end_turn"
    yield {"type": "message_start", "message": message | {"model": "scripted"}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(step: Step, call: str) -> Iterator[Json]:
    content = [{"type": "output_text", "text": step.text}]
    item: Json = {"type": "message", "role": "assistant", "id": call, "content": content}
    if step.tool == "apply_patch":  # it takes plain text
        item = {"type": "custom_tool_call", "call_id": call, "name": step.tool}
        item |= step.arguments or {}
    elif step.tool:
        item = {"type": "function_call", "call_id": call, "name": step.tool}
        item["arguments"] = json.dumps(step.arguments)
    yield {"type": "response.created", "response": {"id": call}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": call}}


def _generate_content(step: Step, call: str) -> Iterator[Json]:
    part: Json = {"text": step.text}
    if step.tool:
        part = {"functionCall": {"id": call, "name": step.tool, "args": step.arguments}}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


def _chat_completions(step: Step, call: str) -> Iterator[Json]:
    delta: Json = {"role": "assistant", "content": step.text}
    if step.tool:
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        delta["tool_calls"] = [{"index": 0, "id": call, "type": "function", "function": function}]
    chunk = {"id": call, "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
    reason = "tool_calls" if step.tool else "stop"
    yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}


_PROTOCOLS = {
    "/messages": _messages,
    "/responses": _responses,
    ":streamGenerateContent": _generate_content,
    "/chat/completions": _chat_completions,
}
