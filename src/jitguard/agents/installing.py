"""Adds jitguard's entries to a client's settings and takes them out, and keeps all the rest."""

import json
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

from jitguard.agents.clients import CLIENTS, Client
from jitguard.errors import JitguardError
from jitguard.files import read_bounded, replacing
from jitguard.git.repository import Repository

# Where jitguard is missing, old or broken, the client notices nothing.
_COMMAND = "{program} hook --agent {name} {event} 2>/dev/null || true"
_OURS = re.compile(r"(jitguard|.+ -P -m jitguard) hook --agent \w+ \w+ 2>/dev/null \|\| true")
_SIZE_LIMIT = 4 << 20

Document = dict[str, Any]


class UnfaithfulError(JitguardError):
    """The file cannot be written back as it is."""


def document_for(repository: Repository, name: str) -> Document:
    """Settings that hold only our entries. Only a file that stays personal gets a path."""
    client, program = CLIENTS[name], "jitguard"
    if is_personal(repository, client):
        program = f"{shlex.quote(Path(sys.executable).as_posix())} -P -m jitguard"
    hooks = {
        event: [client.entry(event, _COMMAND.format(program=program, name=name, event=event))]
        for event in client.events
    }
    return _frame(client) | {"hooks": hooks}


def is_personal(repository: Repository, client: Client) -> bool:
    path = repository.root / client.file
    is_plain = client.is_personal and path.resolve() == path
    return is_plain and not repository.text("ls-files", "--", client.file)


def install_agent(repository: Repository, name: str) -> None:
    client, ours = CLIENTS[name], document_for(repository, name)

    def add(settings: Document) -> Document:
        hooks = {**settings.get("hooks", {})}
        for event, [entry] in ours["hooks"].items():
            if entry not in hooks.get(event, []):
                hooks[event] = _without_ours(hooks.get(event, []))
                hooks[event].append(entry)
        return _frame(client) | settings | {"hooks": hooks}

    if is_personal(repository, client):
        _exclude(repository, client.file)
    _rewrite(repository, client, add)


def uninstall_agent(repository: Repository, name: str) -> bool:
    """Whether there was anything to take out."""

    def remove(settings: Document) -> Document:
        before = settings.get("hooks", {})
        hooks = {event: _without_ours(entries) for event, entries in before.items()}
        hooks = {event: entries for event, entries in hooks.items() if entries or not before[event]}
        if hooks == before:
            return settings
        if hooks:
            return settings | {"hooks": hooks}
        return {key: value for key, value in settings.items() if key != "hooks"}

    return _rewrite(repository, CLIENTS[name], remove)


def _frame(client: Client) -> Document:
    return {"version": 1} if client.is_flat else {}


def _without_ours(entries: Any) -> Any:
    """An entry is a command, or a group of them to which the user may have added."""
    if not isinstance(entries, list):  # Gemini CLI keeps switches among the events
        return entries
    kept = []
    for entry in entries:
        if not isinstance(entry, dict):
            kept.append(entry)
        elif entry.get("hooks"):
            if group := _without_ours(entry["hooks"]):
                kept.append(entry | {"hooks": group})
        elif not _OURS.fullmatch(entry.get("command") or entry.get("bash") or ""):
            kept.append(entry)
    return kept


def _rewrite(repository: Repository, client: Client, edit: Callable[[Document], Document]) -> bool:
    """Whether that changed anything. The file keeps its indent, line ends and permissions."""
    path = (repository.root / client.file).resolve()
    if not repository.has_work_tree:
        raise JitguardError("there is no work tree here, so no agent can work in it")
    if not path.is_relative_to(repository.root):
        raise UnfaithfulError(f"{client.file} leads out of the repository, so it stays as it is")
    try:
        text = read_bounded(path, _SIZE_LIMIT).decode() if path.exists() else ""
        before = json.loads(text.strip() or "{}", object_pairs_hook=_unique, parse_float=_exact)
        after = edit(before)
        indent = re.search(r"\n([ \t]+)", text)
        written = json.dumps(after, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
        content = written.replace("\n", "\r\n" if "\r\n" in text else "\n").encode()
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        cause = error if isinstance(error, ValueError) else "its hooks have an unknown form"
        raise UnfaithfulError(f"{client.file} stays as it is: not plain JSON ({cause})") from error
    if after == before:
        return False
    if after == _frame(client) and not (repository.root / client.file).is_symlink():
        path.unlink()
        return True
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        if path.exists():
            shutil.copymode(path, file.name)
        file.write(content)
    return True


def _unique(pairs: list[tuple[str, Any]]) -> Document:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice")
    return dict(pairs)


def _exact(number: str) -> float:
    if Decimal(repr(float(number))) != Decimal(number):
        raise ValueError("a number would be rounded")
    return float(number)


def _exclude(repository: Repository, file: str) -> None:
    """So that `git add -A` does not commit this computer's path."""
    if repository.text("ls-files", "--others", "--ignored", "--exclude-standard", "--", file):
        return
    path = Path(repository.path("--git-path", "info/exclude"))
    line, lines = f"/{file}".encode(), path.read_bytes() if path.exists() else b""
    if line not in lines.splitlines():
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as listing:
            listing.write(b"\n" + line + b"\n")
