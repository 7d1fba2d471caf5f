"""Draws the README's picture: makes commits of a repository again, through a real hook.

python docs/picture.py REPOSITORY COMMIT...

The picture is of Starlette: a commit on cb8f84f5 in which `lookup_path` uses `startswith` in place
of `commonpath`.
"""

import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

WIDTH = 100
PATCH_HEADER = 4  # lines before the first hunk
ENVIRONMENT = {"FORCE_COLOR": "1", "COLUMNS": str(WIDTH), "TERM": "xterm-256color"}
IDENTITY = {"GIT_COMMITTER_NAME": "Reader", "GIT_COMMITTER_EMAIL": "reader@example.org"}


def main(repository: str, *commits: str) -> None:
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    with tempfile.TemporaryDirectory() as clone:

        def run(*command: str) -> str:
            environment = os.environ | ENVIRONMENT | IDENTITY
            options = {"cwd": clone, "env": environment, "stderr": subprocess.STDOUT, "text": True}
            return subprocess.check_output(command, **options)

        run("git", "clone", "-q", "--shared", os.path.abspath(repository), ".")
        for commit in commits:
            run("git", "reset", "-q", "--hard", commit)
            run("git", "reset", "-q", "--soft", "HEAD~")
            run(sys.executable, "-m", "jitguard", "install")
            console.print(Text("$ git diff --staged", "bold"))
            patch = run("git", "diff", "--staged", "-U0", "--color").splitlines()
            for line in map(Text.from_ansi, patch[PATCH_HEADER:]):
                console.print(line)
            console.print(Text("$ git commit -q", "bold"))
            console.print(Text.from_ansi(run("git", "commit", "-q", "-C", commit).rstrip()))
    # Without the web font, which a README's picture may not load.
    picture = re.sub(r"@font-face \{.*?\}", "", console.export_svg(title=""), flags=re.DOTALL)
    Path(__file__).with_name("hook.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
