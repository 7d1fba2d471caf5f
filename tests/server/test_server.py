"""The real server in a process of its own, and the SDK's real client."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client

from tests.findings.shop import BUGGY, FIXED, SUBJECT, with_fix
from tests.histories import quiet_start
from tests.recipes import blocks
from tests.repos import Repo
from tests.scoring import logic

JITGUARD = ["-P", "-m", "jitguard"]
WATCHED = """
import socket, sys
from opentelemetry import trace

def record(what):
    with open(sys.argv[-1] + ".log", "a") as log:
        print(what, file=log)

class Tracer(trace.NoOpTracer):
    def start_span(self, name, *args, **options):
        record(name)
        return super().start_span(name, *args, **options)

class Provider(trace.NoOpTracerProvider):
    def get_tracer(self, *args, **options):
        return Tracer()

def audit(event, details):
    if event in ("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo"):
        record(event)

record("started")
trace.set_tracer_provider(Provider())
sys.addaudithook(audit)
from jitguard.__main__ import main
main()
"""
SLOW = """
import pathlib, time
from jitguard.__main__ import main
from jitguard.assess.pipeline import Pipeline
from jitguard.server import protocol

def read_a_long_history(_):
    while not pathlib.Path("../done").exists():
        time.sleep(0.01)
    protocol.PATIENCE = 300
    pathlib.Path("../done").unlink()

protocol.PATIENCE, Pipeline.warm_up = 0.05, read_a_long_history
main()
"""


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, **arguments):
        return self.portal.call(partial(self.client.call_tool, tool, arguments))

    def ask(self, tool="check_change", **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        return result.content[0].text

    def error(self, tool="check_change", **arguments):
        result = self.call(tool, **arguments)
        [line] = result.content[0].text.splitlines()
        assert result.is_error
        return json.loads(line.removeprefix("Error: "))


@contextlib.contextmanager
def connected(cwd, args=("mcp",), program=JITGUARD, env=None, **options):
    server = StdioServerParameters(
        command=sys.executable, args=[*program, *args], cwd=cwd, env=os.environ | (env or {})
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server), **options)) as client,
    ):
        yield Agent(portal, client)


def test_one_server_follows_edits_commits_branches_and_settings(repo):
    fix = with_fix(repo)
    with connected(repo.path) as agent:
        assert "nothing has changed" in agent.ask()
        repo.write({"shop.py": BUGGY})
        _, title, finding, risk, *_ = agent.ask().splitlines()
        assert title == "Findings:" and risk.startswith("Risk of the uncommitted change (+0 -2")
        assert "lines): riskier than" in risk  # "low" would read as an all-clear
        assert finding.startswith('- undoes-fix at "shop.py:')
        assert fix[:7] in finding and SUBJECT in finding

        repo.write({".jitguard.toml": 'mute = ["undoes-fix"]'})
        assert "No findings." in agent.ask()
        repo.write({".jitguard.toml": "mute = ["})
        assert "not valid TOML" in agent.error()
        repo.write({".jitguard.toml": 'fail-on = ["undoes-fix"]'})
        assert "reaches this repository's gate" in agent.ask()
        repo.write({".jitguard.toml": 'fix-pattern = "^BUG"'})
        assert "No findings." in agent.ask()
        repo.write({".jitguard.toml": None})

        repo.git("checkout", "-qb", "topic")
        repo.commit({}, "Simplify")
        repo.commit({"more.c": logic(2)}, "Add more")
        assert "nothing has changed" in agent.ask()
        assert "No findings." in agent.ask(revision="HEAD")
        assert finding in agent.ask(revision="HEAD~") and finding in agent.ask(revision="main..")
        assert "Nothing was checked" in agent.ask(revision="topic..topic")
        assert "no fix wrote any" in agent.ask("hotspots", path="shop.py")

        repo.git("checkout", "-q", "main")
        standing = f'- {fix[:7]} "{SUBJECT}" (2020-09-15): lines 11'
        assert standing in agent.ask("hotspots", path=str(repo.path / "shop.py"), line=11)
        assert standing in agent.ask("what_to_keep", path="shop.py", function="ship")
        assert standing in agent.ask("what_to_keep", path="shop.py", line=1, end=11)
        assert '- "ship" at "shop.py:10": 1 fix' in agent.ask("hotspots")
        repo.git("checkout", "-q", "HEAD~")
        repo.write({"shop.py": FIXED})
        assert "No findings." in agent.ask()


def test_it_gives_the_commands_answer(repo):
    quiet_start(repo)
    repo.write({"pool.c": logic(40)})
    with connected(repo.path, mode="legacy") as agent:
        answer = agent.ask(revision=None, folder="")
        tools = agent.portal.call(agent.client.list_tools).tools
    [change] = repo.json("score", "--worktree")["changes"]
    assert f"high, riskier than {change['percentile']}% of the last 55 changes" in answer
    assert re.search(r'Look first at:\n- "pool.c:\d+"$', answer)
    assert {tool.name: set(tool.input_schema["properties"]) for tool in tools} == {
        "check_change": {"revision", "folder"},
        "hotspots": {"path", "line", "folder"},
        "what_to_keep": {"path", "function", "line", "end", "folder"},
    }
    assert "on disk" in tools[1].input_schema["properties"]["line"]["description"]
    assert all(tool.annotations.read_only_hint for tool in tools)


def test_it_names_the_tests_to_run_and_cuts_no_command_short(repo):
    repo.commit({"pool.py": "def grow():\n    return 1\n\ndef idle():\n    return 1\n"})
    repo.commit({"test_a.py": "def test_a():\n    grow()\n"})
    repo.write({"pool.py": "def grow():\n    return 2\n\ndef idle():\n    return 2\n"})
    long_names = [f"test_{letter * 400}" for letter in "xyz"]
    with connected(repo.path) as agent:
        answer = agent.ask()
        assert 'though others may fail too:\n- "pytest test_a.py::test_a"\n' in answer
        assert "no test seems to reach idle (pool.py:4)" in answer
        repo.write({"test_b.py": "".join(f"def {name}():\n    pass\n" for name in long_names)})
        answer = agent.ask()
    assert all(f'- "test_b.py::{name}"' in answer for name in long_names)


def test_each_mistake_gets_one_line_and_it_lives_on(repo):
    with_fix(repo)
    with connected(repo.path) as agent:
        for tool, arguments, cause in [
            ("score", {}, "no tool 'score'; the tools are check_change, hotspots"),
            ("check_change", {"rev": "HEAD"}, "no argument 'rev'; its arguments are folder, rev"),
            ("check_change", {"revision": ["HEAD"]}, "revision: input should be a valid string"),
            ("check_change", {"revision": "no\nsuch"}, "unknown revision 'no\nsuch'"),
            ("check_change", {"revision": "--all"}, "unknown revision '--all'"),
            ("check_change", {"revision": "x" * 200_000}, "revision: string should have at most"),
            ("check_change", {"folder": "absent"}, "absent is not a folder"),
            ("hotspots", {"path": "a\0b"}, "path: input should hold no null character"),
            ("what_to_keep", {"path": "."}, "is a folder: name a file"),
            ("what_to_keep", {"path": "shop.py", "function": "zzz"}, "no function 'zzz'"),
            ("hotspots", {"path": "absent.c"}, "absent.c"),
            ("hotspots", {"path": "../shop.py"}, "outside the repository"),
            ("hotspots", {"path": "shop.py", "line": 0}, "line: input should be greater"),
            ("hotspots", {"path": "shop.py", "line": 999}, "999"),
        ]:
            said = agent.error(tool, **arguments)
            assert cause in said and "unexpected" not in said
        assert SUBJECT in agent.ask(revision="HEAD")


def test_it_reaches_its_own_worktrees_and_no_other_repository(repo, tmp_path):
    with_fix(repo)
    repo.git("worktree", "add", "-q", "../linked")
    Repo(tmp_path / "linked").write({"shop.py": BUGGY})
    other = Repo.create(tmp_path / "other")
    with connected(other.path, env={"CLAUDE_PROJECT_DIR": str(repo.path)}) as agent:
        assert agent.ask().startswith(f"In {json.dumps(str(repo.path))}.")
        assert "undoes-fix" in agent.ask(folder=str(tmp_path / "linked"))
        assert "is outside" in agent.error(folder=str(other.path))


def test_a_folder_that_is_no_repository(repo, tmp_path):
    with_fix(repo)
    with connected(tmp_path) as agent:
        assert re.search("not a git repository.*jitguard mcp FOLDER", agent.error())
        assert SUBJECT in agent.ask(revision="HEAD", folder="repo")


def test_the_set_up_in_the_docs_starts_it(repo, tmp_path):
    with_fix(repo)
    server = json.loads(*blocks("agents.md", "json"))["servers"]["jitguard"]
    [add] = [line for line in "".join(blocks("agents.md", "sh")).splitlines() if " -- " in line]
    assert (server["command"], add.partition(" -- ")[2]) == ("jitguard", "jitguard mcp")
    args = [arg.replace("${workspaceFolder}", str(repo.path)) for arg in server["args"]]
    with connected(tmp_path, args) as agent:
        assert SUBJECT in agent.ask(revision="HEAD")


def test_a_call_does_not_wait_for_a_long_history(repo, tmp_path):
    with_fix(repo)
    with connected(repo.path, program=["-c", SLOW]) as agent:
        assert "nothing was checked" in agent.error(revision="HEAD")
        (tmp_path / "done").touch()
        while (tmp_path / "done").exists():
            agent.call("check_change")
        assert SUBJECT in agent.ask(revision="HEAD")


@pytest.mark.posix
def test_it_opens_no_connection_and_records_no_trace(repo, tmp_path):
    with_fix(repo)
    settings = {"OTEL_PROPAGATORS": "absent"}
    with connected(tmp_path, ["mcp", "repo"], ["-c", WATCHED], settings) as agent:
        assert SUBJECT in agent.ask(revision="HEAD") and SUBJECT in agent.ask("hotspots")
    assert (tmp_path / "repo.log").read_text() == "started\n"


@pytest.mark.posix
@pytest.mark.parametrize(("ending", "status"), [(None, 0), (signal.SIGTERM, 143)])
def test_it_prints_only_the_protocol_and_ends_when_told(repo, tmp_path, ending, status):
    with_fix(repo)
    repo.write({"shop.py": BUGGY})
    (tmp_path / "scratch").mkdir()
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    command = [sys.executable, *JITGUARD, "mcp"]
    with subprocess.Popen(command, cwd=repo.path, env=env, text=True, **pipes) as server:
        for number, (method, params) in enumerate([
            ("initialize", hello | {"clientInfo": {"name": "test", "version": "1"}}),
            ("tools/call", {"name": "check_change"}),
        ]):  # fmt: skip
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            response = json.loads(server.stdout.readline())
            assert response["id"] == number
        assert "undoes-fix" in response["result"]["content"][0]["text"]
        if ending:
            server.send_signal(ending)
        else:
            server.stdin.close()
        assert (server.wait(60), server.stdout.read(), server.stderr.read()) == (status, "", "")
    assert not list((tmp_path / "scratch").glob("jitguard*"))
