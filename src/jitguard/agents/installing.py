"""Adds jitguard's entries to a client's settings and takes them out, and keeps all the rest."""

import json
import os
import re
import shlex
import shutil
import stat
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jitguard.agents.clients import CLIENTS, Client
from jitguard.agents.json_text import rewritten
from jitguard.errors import JitguardError
from jitguard.files import read_bounded, replacing
from jitguard.git.repository import Repository

# Where jitguard is missing, old or broken, the client notices nothing.
_COMMAND = "{program} hook --agent {name} {event} 2>/dev/null || true"
_OURS = re.compile(r"(jitguard|.+ -P -m jitguard) hook --agent \w+ \w+ 2>/dev/null \|\| true")
_SIZE_LIMIT = 4 << 20
_BYTE_ORDER_MARK = "\ufeff"

Document = dict[str, Any]


class UnfaithfulError(JitguardError):
    """The file cannot be written back as it is."""


def document_for(name: str, is_personal: bool) -> Document:
    """Settings that hold only our entries. Only a file that stays personal gets a path."""
    client, program = CLIENTS[name], "jitguard"
    if is_personal:
        program = f"{shlex.quote(Path(sys.executable).as_posix())} -P -m jitguard"
    hooks = {
        event: [client.entry(event, _COMMAND.format(program=program, name=name, event=event))]
        for event in client.events
    }
    return _frame(client) | {"hooks": hooks}


def keep_personal(repository: Repository, client: Client) -> bool:
    """Whether `git add -A` leaves the file out, now that git is asked to, where it is meant so."""
    path = repository.root / client.file
    if not (client.is_personal and repository.has_work_tree) or _followed(path) != path:
        return False
    if not (repository.text("ls-files", "--", client.file) or _is_ignored(repository, client.file)):
        _exclude(repository, client.file)
    return _is_ignored(repository, client.file)  # a .gitignore may overrule that


def install_agent(repository: Repository, name: str) -> None:
    client = CLIENTS[name]
    ours = document_for(name, keep_personal(repository, client))

    def add(settings: Document) -> Document:
        hooks = {**settings.get("hooks", {})}
        for event, [entry] in ours["hooks"].items():
            entries = hooks.get(event, [])
            if _our_commands(entries) != _our_commands([entry]):  # the user may have tuned it
                hooks[event] = _without_ours(entries)
                hooks[event].append(entry)
        return _frame(client) | settings | {"hooks": hooks}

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
        elif not _our_commands([entry]):
            kept.append(entry)
    return kept


def _our_commands(entries: Any) -> list[str]:
    groups = (entry.get("hooks") or [entry] for entry in entries if isinstance(entry, dict))
    commands = (each.get("command") or each.get("bash") for group in groups for each in group)
    return [each for each in commands if isinstance(each, str) and _OURS.fullmatch(each)]


def _rewrite(repository: Repository, client: Client, edit: Callable[[Document], Document]) -> bool:
    """Whether that changed anything. The file keeps its layout and permissions."""
    if not repository.has_work_tree:
        raise JitguardError("there is no work tree here, so no agent can work in it")
    path, refusal = _followed(repository.root / client.file), f"{client.file} stays as it is"
    if not path.is_relative_to(repository.root):
        raise UnfaithfulError(f"{refusal}: it leads out of the repository")
    try:
        whole = read_bounded(path, _SIZE_LIMIT).decode() if os.path.lexists(path) else ""
        mark = _BYTE_ORDER_MARK if whole.startswith(_BYTE_ORDER_MARK) else ""
        text = whole.removeprefix(mark)
        text = text if text.strip() else "{}\n"
        before = json.loads(text, object_pairs_hook=_unique)
        after = edit(before)
        content = (mark + rewritten(text, before, after)).encode()
    except ValueError as error:
        raise UnfaithfulError(f"{refusal}: it is not plain JSON ({error})") from error
    except (TypeError, AttributeError, RecursionError) as error:
        raise UnfaithfulError(f"{refusal}: its settings have an unknown form") from error
    if after == before:
        return False
    if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
        raise UnfaithfulError(f"{refusal}: it is read-only")
    if after == _frame(client) and not (repository.root / client.file).is_symlink():
        path.unlink()
        return True
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        if path.exists():
            shutil.copymode(path, file.name)
        file.write(content)
    return True


def _followed(path: Path) -> Path:
    """`Path.resolve` would raise on a loop of links."""
    return Path(os.path.realpath(path))


def _unique(pairs: list[tuple[str, Any]]) -> Document:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice")
    return dict(pairs)


def _is_ignored(repository: Repository, file: str) -> bool:
    """A file that git tracks never is."""
    return repository.attempt("--no-literal-pathspecs", "check-ignore", "--", file) is not None


def _exclude(repository: Repository, file: str) -> None:
    path = Path(repository.path("--git-path", "info/exclude"))
    line, lines = f"/{file}".encode(), path.read_bytes() if path.exists() else b""
    if line not in lines.splitlines():
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as listing:
            listing.write(b"\n" + line + b"\n")
