"""The CPU time of a coding agent's warm hook, beside the warm pre-commit hook's.

python benchmarks/agents.py REPOSITORY...
"""

import json
import re
import time
from pathlib import Path

import click
from mcp import HOOK, cpu_cost, in_each, start_change
from timing import JITGUARD, Cost, git, row, timed, typical

# As in HOOK, a busy machine must not cut it short.
AGENT_HOOK = [
    word.replace("from jitguard.hooks import advise", "from jitguard.agents import hook as advise")
    for word in HOOK[:-1]
] + ["--agent", "claude"]


def event(name: str, clone: Path, session: str) -> Cost:
    given = json.dumps({"cwd": str(clone), "session_id": session})
    return cpu_cost([*AGENT_HOOK, name], clone, given)


def edit_again(clone: Path) -> bool:
    """Repeat the first new line of a changed file, as an agent comes back to what it wrote."""
    patch = git(clone, "diff", "-U0", "--no-prefix", "--diff-filter=M")
    if found := re.search(r"^\+\+\+ (.+)\n(?s:.*?)^\+(.*\w.*\n)", patch, re.MULTILINE):
        file, line = clone / found[1], found[2].encode()
        file.write_bytes(file.read_bytes().replace(line, line * 2, 1))
    return bool(found)


def measure(clone: Path, changes: list[str]) -> None:
    timed([*JITGUARD, "install"], clone)
    edits, further, others, statuses, hooks = [], [], [], [], []
    for change in changes:
        for session in f"warming up {change}", change:
            git(clone, "add", "-A")
            git(clone, "reset", "-q", "--hard", f"{change}~")
            event("UserPromptSubmit", clone, session)
            start_change(clone, change)
            time.sleep(1)  # git reads each file that is as new as the index, until it is rewritten
            git(clone, "status")
            edit = event("PostToolUse", clone, session)
        edits.append(edit)
        others.append(event("PostToolUse", clone, change))
        statuses.append(cpu_cost(["git", "--no-optional-locks", "status", "-uall"], clone))
        git(clone, "add", "-A")
        hooks.append([cpu_cost(HOOK, clone) for _ in range(2)][-1])
        git(clone, "reset", "-q")
        if edit_again(clone):
            further.append(event("PostToolUse", clone, change))
    jobs = {"an edit": edits, "a further edit": further, "a tool that changed nothing": others}
    for job, costs in jobs.items():
        row(f"after {job}", typical(costs), "pre-commit hook", typical(hooks))
    row("`git status` alone", typical(statuses), "pre-commit hook", typical(hooks))


@click.command(help=__doc__)
@click.argument("repositories", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(repositories: tuple[Path, ...]) -> None:
    in_each(repositories, measure)


if __name__ == "__main__":
    main()
