"""`jitguard score`."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import click

from jitguard.assess.pipeline import start_imports
from jitguard.assess.selection import Request
from jitguard.budget import silent
from jitguard.commands import mistakes, options
from jitguard.errors import JitguardError
from jitguard.git.pathspecs import from_root
from jitguard.report.plain import note
from jitguard.report.progress import track

if TYPE_CHECKING:
    from jitguard.assess.result import Assessment

_SORT_KEYS = {"risk": "probability", "density": "density"}


class _WithPaths(click.Command):
    """What follows `--` are paths, as for git. Click would take them for revisions."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:cut])
        ctx.params["paths"] = args[cut + 1 :]
        return rest


@click.command(cls=_WithPaths)
@click.argument("revs", nargs=-1, metavar="[REV]... [-- PATH...]")
@click.option("--all", "everything", is_flag=True, help="Every commit behind HEAD.")
@click.option("--squash", is_flag=True, help="Score the branch A..B as one change.")
@click.option(
    "--first-parent", is_flag=True, help="A row for each mainline change; a merge is its branch."
)
@options.worktree
@options.message
@click.option(
    "--sort",
    type=click.Choice(["time", *_SORT_KEYS], case_sensitive=False),
    default="time",
    help="Newest first (default), riskiest first, or by risk per changed line.",
)
@click.option("--metrics", is_flag=True, help="Show the 14 metrics for each commit of a range.")
@options.output_format("table", "json", "csv", "markdown", "sarif", "line")
@options.model
@options.provider
@options.fail_at
@options.fail_on
@options.classes
def score(
    revs: tuple[str, ...],
    everything: bool,
    paths: list[str],
    squash: bool,
    first_parent: bool,
    worktree: bool,
    message: str | None,
    sort: str,
    metrics: bool,
    output: str,
    **overruling: Any,
) -> int:
    """Score the staged change, or commits.

    A revision means that commit, and A..B is git's range. Paths keep only the changes that touch
    them.

    \b
    Examples:
      jitguard score
      jitguard score HEAD~5..HEAD
      jitguard score --first-parent v1..v2 -- services/shop
      jitguard score --squash main..HEAD --fail-at high
    """
    start_imports()
    with options.pipeline(**overruling) as pipeline:
        repository = pipeline.repository
        for rev in revs:
            mistakes.refuse_path(repository, rev, "no revision: put it last, after --")
        start = options.start_of_paths(repository)
        paths = [from_root(repository.root, path, start) for path in paths]
        request = Request(revs, everything, squash, first_parent, worktree, message, paths)
        selected = pipeline.select(request)
        if not selected.size:
            note(request.why_empty + mistakes.if_reversed(repository, revs))
            if output in ("table", "line"):
                return 0
        # These need numpy, which has loaded while git was at work.
        from jitguard.assess import gate, parallel
        from jitguard.report.score import formats

        # Rows that stream to a terminal show their own progress, and a bar would garble them.
        progress = silent if sort == "time" and sys.stdout.isatty() else track
        if output == "markdown" and selected.size == 1:
            report = pipeline.score_with_tests(selected)
        else:
            report = parallel.score_on_all_cores(pipeline, selected, output == "sarif", progress)
        gates = gate.Gate(pipeline.settings)
        rows: Iterable[Assessment] = gates.watch(report.changes)
        if sort in _SORT_KEYS:
            rows = sorted(rows, key=attrgetter(_SORT_KEYS[sort]), reverse=True)
        try:
            with_metrics = metrics or selected.size == 1
            formats.write(replace(report, changes=rows), output, with_metrics, sys.stdout)
        except BrokenPipeError:
            rest = iter(rows)  # nobody reads on, but a gate still needs its answer
            while pipeline.settings.has_gate and not gates.is_reached and next(rest, None):
                pass
        if not gates.is_reached and (cause := gates.why_unanswered(report.skipped)):
            raise JitguardError(cause)
        return int(gates.is_reached)
