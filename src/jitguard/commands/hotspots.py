"""`jitguard hotspots`."""

import sys
from pathlib import Path

import click

from jitguard.assess.pipeline import Pipeline
from jitguard.commands import options
from jitguard.errors import JitguardError, needing_extra
from jitguard.hotspots.search import find_hotspots
from jitguard.report.hotspots.formats import WRITERS
from jitguard.report.hotspots.phrases import why_empty
from jitguard.report.page_path import check_page_path
from jitguard.report.plain import note, note_after_results

_USUAL_ROWS = 10


@click.command()
@click.argument(
    "path", required=False, type=click.Path(readable=False), metavar="[PATH[:FUNCTION|:LINE|:A-B]]"
)
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="NUMBER",
    help=f"Show this many files and functions.  [default: {_USUAL_ROWS}; all in JSON and CSV]",
)
@click.option(
    "--classes", is_flag=True, help="Instead, list the classes whose design is decaying fastest."
)
@options.fixes
@options.html("Also write a page with a treemap.")
@options.output_format("table", "json", "csv", "markdown", "line")
def hotspots(
    path: str | None,
    top: int | None,
    classes: bool,
    fixes_files: tuple[Path, ...],
    html: Path | None,
    output: str,
) -> None:
    """Show which files and functions keep being fixed.

    A folder narrows the answer. For a file, a function or some lines, it says what to keep: each
    fix that still stands there, why it was made, and its tests.

    \b
    Examples:
      jitguard hotspots
      jitguard hotspots src --html hotspots.html
      jitguard hotspots src/pool.c:pool_release
      jitguard hotspots src/pool.c:200-220
      jitguard hotspots --classes
    """
    if output not in ("json", "csv"):
        top = top or _USUAL_ROWS
    if classes and (html or fixes_files):
        raise JitguardError("--classes reads no fixes and draws no page: use it alone")
    if html:
        with needing_extra("hotspots"):
            from jitguard.report.hotspots.page import write_hotspots_page
        check_page_path(html)
    with options.pipeline() as pipeline:
        root = pipeline.repository.root  # without a path, the answer is the same from any folder
        start = options.start_of_paths(pipeline.repository) if path else root
        if classes:
            return _show_classes(pipeline, start, path or ".", top, output)
        found = find_hotspots(pipeline, start, path or ".", None, fixes_files)
    if html and found.standing is not None:
        raise JitguardError(f"--html draws a folder, and '{found.path}' is a file")
    if html:  # first, as a reader such as `head` may end the run
        write_hotspots_page(html, found, root.name)
    WRITERS[output](found, top, sys.stdout)
    note_after_results([*found.notes, *why_empty(found)])
    if html:
        note(f"the page is {html}")


def _show_classes(pipeline: Pipeline, start: Path, path: str, top: int | None, output: str) -> None:
    from jitguard.hotspots.decaying import decaying_classes
    from jitguard.report.hotspots import decay

    found = decaying_classes(pipeline, start, path)
    decay.WRITERS[output](found, top, sys.stdout)
    note_after_results(found.notes)
