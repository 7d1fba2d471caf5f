"""Runs real coding agents against a scripted model, and checks what the hooks make it hear.

npm install --prefix FOLDER \\
    @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot
python benchmarks/conversations.py FOLDER [CLIENT...] [--record tests/agents/recorded]

It needs Linux. Each client runs in a network namespace that has only the loopback, with an empty
environment and a scratch home.
"""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click
from model_server import Json, ModelServer, Step
from timing import JITGUARD, git

from jitguard.agents.clients import CLIENTS

HEAD = "def ship(parcel, carrier):\n"
GUARD = '    if parcel.address is None:\n        raise ValueError("no address given")\n'
BODY = "    label = carrier.print_label(parcel.address)\n    return carrier.register(label)\n"
TEST = "from shop import ship\n\n\ndef test_no_address():\n    assert fails(ship, Parcel(), None)\n"
SUBJECT = "Fix a crash on parcels without an address"
NEWS, HOLD, LEFT = "jitguard, about your edits", "still stand", "about what the agent left"
STAKE, TEST_ID = "check that this fix survives", "test_shop.py::test_no_address"
PROMPT = "Simplify shop.py"

_ISOLATED = "JITGUARD_ISOLATED"
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
}
_CODEX_SETTINGS = """model = "gpt-5.5"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
[projects."{shop}"]
trust_level = "trusted"
"""


class Driver(NamedTuple):
    """How one client is started without a person, and what its tools are called."""

    arguments: str
    variables: dict[str, str]
    home_files: dict[str, str]
    edit: list[Step]  # takes the guard out
    shell: Step  # its first argument is the command


def drivers(url: str, shop: Path) -> dict[str, Driver]:
    file, removed = str(shop / "shop.py"), "".join(f"-{line}" for line in GUARD.splitlines(True))
    patch = f"*** Begin Patch\n*** Update File: shop.py\n@@\n {HEAD}{removed}*** End Patch\n"
    replacement = {"file_path": file, "old_string": HEAD + GUARD, "new_string": HEAD}
    return {
        "claude": Driver(
            "--allowedTools Bash,Edit,Read --permission-mode acceptEdits "
            "--output-format stream-json --verbose -p",
            {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none"}
            | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
            {},
            [Step("Read", {"file_path": file}), Step("Edit", replacement)],
            Step("Bash", {"command": ""}),
        ),
        "codex": Driver(
            "exec --sandbox danger-full-access --dangerously-bypass-hook-trust",
            {},
            {".codex/config.toml": _CODEX_SETTINGS.format(url=url, shop=shop)},
            [Step("apply_patch", {"input": patch})],
            Step("exec_command", {"cmd": ""}),
        ),
        "gemini": Driver(
            "--yolo --model gemini-2.5-pro -p",
            {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none"}
            | {"GEMINI_CLI_TRUST_WORKSPACE": "true"},
            {".gemini/settings.json": json.dumps(_GEMINI_SETTINGS)},
            [Step("replace", replacement | {"instruction": PROMPT})],
            Step("run_shell_command", {"command": ""}),
        ),
        "copilot": Driver(
            "--model gpt-4.1 -p",
            {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_OFFLINE": "true"}
            | {"COPILOT_ALLOW_ALL": "true"},
            {},
            [Step("edit", {"path": file, "old_str": HEAD + GUARD, "new_str": HEAD})],
            Step("bash", {"command": "", "description": "Run it"}),
        ),
    }


def script(driver: Driver, story: str) -> list[tuple[Step, str]]:
    """Each step, and what the request that follows it must newly hold."""

    def shell(command: str) -> Step:
        arguments = driver.shell.arguments or {}
        return Step(driver.shell.tool, arguments | {next(iter(arguments)): command})

    *reading, edit = driver.edit
    if story == "rewritten":
        rewrite = shell("sed -i -e 3d -e '2s/if.*/assert parcel.can_be_sent()/' shop.py")
        return [(rewrite, NEWS), (shell("echo >> shop.py"), ""), (Step(text="Done."), "")]
    if story == "left":
        failing = shell("sed -i 2,3d shop.py && git commit -qm Simplify shop.py && false")
        return [(failing, NEWS), (Step(text="Done."), HOLD), (Step(text="It is right."), "")]
    return [
        *((step, "") for step in reading),
        (edit, NEWS),
        (shell("git status"), ""),
        (Step(text="Done."), HOLD),
        (shell("git checkout shop.py"), ""),
        (Step(text="I put it back."), ""),
    ]


def make_shop(shop: Path) -> None:
    git(shop.parent, "init", "-q", shop)
    fix = {"shop.py": HEAD + GUARD + BODY, "test_shop.py": TEST}
    for subject, files in ("Start a shop", {"shop.py": HEAD + BODY}), (SUBJECT, fix):
        for name, content in files.items():
            (shop / name).write_text(content)
        git(shop, "add", "-A")
        git(shop, "commit", "-qm", subject, "--author", "Bo <bo@example.org>")


def add_recorder(name: str, shop: Path, log: Path) -> None:
    """Hooks of the user's own, which keep each input and whether the guard then stood."""
    client = CLIENTS[name]
    line = '"{} $(grep -c ValueError shop.py) $(tr -d "\\n")"'
    command = f"printf '%s\\n' {line} >> {shlex.quote(str(log))}"
    hooks = {event: [client.entry(event, command.format(event))] for event in client.events}
    path = shop / client.file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"hooks": hooks}))


def recorded(log: Path, scratch: Path) -> list[Json]:
    text = log.read_text().replace(str(scratch), "/scratch")
    lines = text.replace(re.sub(r"[\W_]", "-", str(scratch)), "-scratch").splitlines()
    return [
        {"event": event, "has_guard": count == "1", "input": json.loads(given)}
        for event, count, given in (line.split(" ", 2) for line in lines)
    ]


def converse(programs: Path, name: str, story: str, scratch: Path) -> list[str]:
    """What went wrong."""
    shop, home, server = scratch / "shop", scratch / "home", ModelServer([])
    driver = drivers(server.url, shop)[name]
    steps = script(driver, story)
    server.steps = [step for step, _ in steps]
    identity = {".gitconfig": "[user]\nname = Ada\nemail = ada@example.org\n"}
    for path, content in (driver.home_files | identity).items():
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_text(content)
    folders = [Path(each).parent for each in (*JITGUARD, shutil.which("node") or "")]
    path = os.pathsep.join(map(str, [programs, *folders, "/usr/bin", "/bin"]))
    variables = {"HOME": str(home), "PATH": path, **driver.variables}

    def run(*command: str) -> str:
        pipes = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        return subprocess.run(
            command, cwd=shop, env=variables, timeout=240, **pipes
        ).stdout.decode()

    make_shop(shop)
    add_recorder(name, shop, scratch / "inputs")
    run(*JITGUARD, "install", "--agent", name)
    if story == "twice":
        run(*JITGUARD, "install", "--agent", "claude")
    shown = run(name, *driver.arguments.split(), PROMPT)
    (scratch / "shown").write_text(shown)
    (scratch / "requests.json").write_text(json.dumps(server.requests, indent=1))
    server.shutdown()

    if len(server.requests) != len(steps):
        return [f"{len(server.requests)} requests for {len(steps)} steps:\n{shown[-2000:]}"]
    faults, requests = [], list(map(json.dumps, server.requests))
    for (step, wanted), before, after in zip(steps, requests, requests[1:], strict=False):
        heard = [words for words in (NEWS, HOLD) if after.count(words) > before.count(words)]
        if heard != ([wanted] if wanted else []):
            faults.append(f"after {step}, the model heard {heard}")
    for words in (STAKE, TEST_ID) if story == "rewritten" else ("undoes-fix", TEST_ID):
        if words not in requests[-1]:
            faults.append(f"the model never heard {words}")
    # Codex shows a hook's message in its terminal interface, but `codex exec` does not.
    if (LEFT in shown) != (story == "left" and name != "codex"):
        faults.append(f"the user saw:\n{shown[-2000:]}")
    return faults


def isolate() -> None:
    """Start this script anew, in a network namespace of its own."""
    if not os.environ.pop(_ISOLATED, None):
        command = ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv]
        os.execvpe("unshare", command, os.environ | {_ISOLATED: "1"})
    if (found := [name for _, name in socket.if_nameindex()]) != ["lo"]:
        raise SystemExit(f"the namespace has more than the loopback: {found}")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(CLIENTS)))
@click.option("--record", type=click.Path(path_type=Path), help="Keeps the hooks' inputs there.")
def main(folder: Path, names: tuple[str, ...], record: Path | None) -> None:
    isolate()
    has_failed = False
    for name in names or CLIENTS:
        programs = folder / "node_modules" / ".bin"
        package = next(
            p for p in (programs / name).resolve().parents if (p / "package.json").exists()
        )
        version = json.loads((package / "package.json").read_text())["version"]
        inputs = {}
        # Copilot reads Claude Code's settings too, so that each event reaches two hooks.
        for story in ["repaired", "left", "rewritten"] + ["twice"] * (name == "copilot"):
            scratch = Path(tempfile.mkdtemp(dir=folder, prefix=f"{name}-{story}-"))
            faults = converse(programs, name, story, scratch)
            print(f"{name} {version}, {story}: {'; '.join(faults) or 'as expected'} ({scratch})")
            has_failed |= bool(faults)
            inputs[story] = [] if faults else recorded(scratch / "inputs", scratch)
        if record and all(inputs.values()):
            document = {"version": version, "repaired": inputs["repaired"], "left": inputs["left"]}
            (record / f"{name}.json").write_text(json.dumps(document, indent=1) + "\n")
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
