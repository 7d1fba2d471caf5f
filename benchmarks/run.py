"""Times every command and hook, cold and warm, beside git, the imports and the peers.

python benchmarks/run.py REPOSITORY... [--generated FOLDER] [--repowise COMMAND]
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import click
from histories import generated
from timing import JITGUARD, Cost, git, heading, row, timed, typical

# The least that the words "click, rich, numpy and onnxruntime" can mean: no rich.console.
IMPORTS = [sys.executable, "-c", "import click, rich, numpy, onnxruntime"]
IMPORT_BASELINES = {
    "imports": IMPORTS,
    "imports with rich's table": [*IMPORTS[:2], IMPORTS[2] + ", rich.console, rich.table"],
}
ROUNDS = 15
PYDRILLER_SAMPLE = 300
_PYDRILLER = """import sys, pydriller
repository = pydriller.Git(".")
for commit in sys.stdin.read().split():
    for file in repository.get_commit(commit).modified_files:
        file.added_lines, file.deleted_lines
"""


def forget() -> None:
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)


def index(clone: Path) -> None:
    code = "from jitguard.git.repository import Repository; "
    code += "from jitguard.settings import Settings; "
    code += "from jitguard.history.past import History; r = Repository(); "
    code += "History(r, Settings(), [r.head])"
    forget()
    log = timed(["git", "log", "--raw", "-M"], clone)
    row("cold index", timed([sys.executable, "-c", code], clone), "`git log --raw -M`", log)


def hooks(clone: Path) -> None:
    """Stages the newest changes again, one by one: each warm run finds one new commit."""
    head = git(clone, "rev-parse", "HEAD")
    changes = git(clone, "rev-list", "--first-parent", f"-{2 * ROUNDS + 1}", head).split()[::-1]
    git(clone, "reset", "-q", "--hard", changes.pop(0))
    forget()
    row("`install`, cold", timed([*JITGUARD, "install", "--hook", "both"], clone))
    for stage, part in (("pre-commit", changes[:ROUNDS]), ("pre-push", changes[ROUNDS:])):
        ours: list[Cost] = []
        peers: dict[str, list[Cost]] = {name: [] for name in IMPORT_BASELINES}
        for change in part:
            git(clone, "read-tree", "-m", "-u", change)
            if stage == "pre-commit":
                ours.append(timed([".git/hooks/pre-commit"], clone))
            git(clone, "commit", "-qn", "--allow-empty", "-C", change)
            if stage == "pre-push":
                ours.append(timed([".git/hooks/pre-push"], clone, _last_commit(clone)))
            # In the same round, as a shared machine's speed drifts.
            for name, command in IMPORT_BASELINES.items():
                peers[name].append(timed(command, clone))
        for name, costs in peers.items():
            row(f"{stage} hook, warm", typical(ours), name, typical(costs))
    (clone / "NOTES.md").write_text("Words.\n")
    git(clone, "add", "NOTES.md")
    docs = _repeated([".git/hooks/pre-commit"], clone)
    row("pre-commit hook, docs alone", docs, "imports", _repeated(IMPORTS, clone))
    git(clone, "rm", "-qf", "NOTES.md")
    git(clone, "reset", "-q", "--soft", "HEAD~3")
    _through_pre_commit(clone)
    forget()
    row("pre-commit hook, cold", timed([".git/hooks/pre-commit"], clone))
    git(clone, "reset", "-q", "--hard", head)
    forget()
    row("pre-push hook, cold", timed([".git/hooks/pre-push"], clone, _last_commit(clone)))


def _last_commit(clone: Path) -> str:
    return "refs/heads/x {} refs/heads/x {}\n".format(*git(clone, "rev-parse", "@", "@~").split())


def _through_pre_commit(clone: Path) -> None:
    def cost(entry: str) -> Cost:
        hook = {"id": "x", "name": "x", "language": "system", "entry": entry, "always_run": True}
        local = {"repo": "local", "hooks": [hook | {"pass_filenames": False}]}
        config = clone.parent / "pre-commit.yaml"
        config.write_text(json.dumps({"repos": [local]}))
        return _repeated([sys.executable, "-m", "pre_commit", "run", "-c", str(config)], clone)

    ours, imports = f"{JITGUARD[0]} hook pre-commit", f"{IMPORTS[0]} -c '{IMPORTS[2]}'"
    row("through pre-commit, warm", cost(ours), "imports through it", cost(imports))


def _repeated(command: list[str], clone: Path, runs: int = 5) -> Cost:
    return typical([timed(command, clone) for _ in range(runs + 1)][1:])


def recent(clone: Path, repowise: str | None) -> None:
    command = [*JITGUARD, "score", "HEAD~5..HEAD"]
    forget()
    row("`score HEAD~5..HEAD`, cold", timed(command, clone))
    peer = _repeated([repowise, "risk", "HEAD~5..HEAD"], clone, 2) if repowise else None
    row("`score HEAD~5..HEAD`, warm", _repeated(command, clone), "repowise" * bool(peer), peer)
    newest = git(clone, "rev-list", "-1", "--no-merges", "HEAD")
    row("`explain`, warm", _repeated([*JITGUARD, "explain", newest], clone))


def commands(clone: Path) -> None:
    """After `install`, with the newest commit that changed several files staged again."""
    head = git(clone, "rev-parse", "HEAD")
    newest = git(clone, "rev-list", "--no-merges", "-100", head).split()
    names = ("diff-tree", "-r", "--name-only", "--no-commit-id")
    change = next(each for each in newest if len(git(clone, *names, each).splitlines()) > 2)
    git(clone, "reset", "-q", "--hard", change)
    git(clone, "reset", "-q", "--soft", "HEAD~")
    timed([*JITGUARD, "install"], clone)
    imports = _repeated(IMPORT_BASELINES["imports with rich's table"], clone)
    runs = {f"`{name}`": [*JITGUARD, name] for name in ("score", "explain", "tests", "hotspots")}
    runs["The API's `score`"] = [sys.executable, "-c", "import jitguard; jitguard.open().score()"]
    for job, command in runs.items():
        row(f"{job}, first", timed(command, clone))
        row(f"{job}, again", _repeated(command, clone, 3), "imports with rich's table", imports)
    git(clone, "reset", "-q", "--hard", head)


def whole_history(clone: Path) -> None:
    everything, again = (timed([*JITGUARD, "score", "--all"], clone) for _ in range(2))
    log = timed(["git", "log", "-p", "-U0"], clone)
    row("`score --all`", everything, "`git log -p -U0`", log)
    for job, cost in ("`score --all`", everything), ("`score --all`, repeated", again):
        row(f"{job}, processor time", cost.by_processor, "`git log -p -U0`", log.by_processor)
    commits = git(clone, "rev-list", "--no-merges", "HEAD").split()
    sample = commits[:: max(1, len(commits) // PYDRILLER_SAMPLE)]
    pydriller = [sys.executable, "-c", _PYDRILLER]
    reading = timed(pydriller, clone, "\n".join(sample)).seconds - timed(pydriller, clone).seconds
    estimate = Cost(reading * len(commits) / len(sample), 0)
    row("`score --all`", everything, f"PyDriller, from {len(sample)} commits", estimate)
    kamei = timed([*JITGUARD, "score", "--all", "--model", "kamei"], clone)
    numstat = timed(["git", "log", "--numstat", "-M"], clone)
    row("`score --all --model kamei`", kamei, "`git log --numstat -M`", numstat)


def learning(clone: Path) -> None:
    for command in (["label"], ["backtest"], ["retrain", "--out", str(clone.parent / "model")]):
        row(f"`{command[0]}`", timed([*JITGUARD, *command], clone))


def growth(folder: Path) -> None:
    heading("Growth: ten times the commits, files or lines")
    costs = {}
    for shape in [(10_000, 1, 2), (100_000, 1, 2), (10_000, 10, 2), (10_000, 1, 20)]:
        forget()
        costs[shape] = cost = timed([*JITGUARD, "score", "--all"], generated(folder, *shape))
        job = "cold `score --all`: {:,} commits; files in each: {}, lines in each: {}".format(
            *shape
        )
        first = next(iter(costs.values()))
        row(job, cost, *(() if cost is first else ("the first row", first)))


def in_a_clone(source: Path, *jobs: Callable[[Path], None]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        git(Path(scratch), "clone", "-q", "--shared", source.absolute(), clone)
        git(clone, "remote", "remove", "origin")
        heading(f"{source.name}: {int(git(clone, 'rev-list', '--count', 'HEAD')):,} commits")
        for job in jobs:
            job(clone)


@click.command(help=__doc__)
@click.argument("repositories", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--generated", "folder", type=click.Path(path_type=Path), help="Keeps long histories."
)
@click.option("--repowise", help="Its command, from an environment of its own.")
@click.option(
    "--only", multiple=True, help="index, hooks, recent, commands, history, learning or growth."
)
def main(
    repositories: tuple[Path, ...], folder: Path | None, repowise: str | None, only: tuple[str, ...]
) -> None:
    jobs: dict[str, Callable[[Path], None]] = {
        "index": index,
        "hooks": hooks,
        "recent": lambda clone: recent(clone, repowise),
        "commands": commands,
        "history": whole_history,
        "learning": learning,
    }
    jobs = {name: job for name, job in jobs.items() if name in only or not only}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = os.path.join(scratch, "cache")
        # The baseline gets the settings that jitguard gives itself.
        os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENBLAS_NUM_THREADS="1")
        os.environ.update(DO_NOT_TRACK="1", REPOWISE_OFFLINE="1")
        for repository in repositories:
            in_a_clone(repository, *jobs.values())
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            if long_jobs := [jobs[name] for name in ("index", "hooks") if name in jobs]:
                in_a_clone(generated(folder.absolute(), 1_000_000), *long_jobs)
            if "growth" in only or not only:
                growth(folder.absolute())


if __name__ == "__main__":
    main()
