"""A history whose defects are known: each fix rewrites one line of one earlier commit."""

from typing import NamedTuple

from tests.repos import DAY, START
from tests.scoring import logic


class Planted(NamedTuple):
    commits: list[str]  # oldest first, a day apart
    culprit_of: dict[str, str]  # by fix


def plant(repo, rounds, fix_message="Fix a crash in", subject="Add"):
    """Each round: a defective commit, a clean one, one to the docs, and the fix of the first."""
    edits = []
    for n in range(rounds):
        defective = logic(3 + n * 7 % 11, f"bad{n}")
        edits += [
            (f"{subject} part {n}", f"src/bad{n}.c", defective),
            (f"Add helper {n}", f"src/good{n}.c", logic(1 + n * 5 % 7, f"good{n}")),
            ("Describe it", "README.md", f"{n}\n"),
            (f"{fix_message} BUG-{n}", f"src/bad{n}.c", defective.replace("limit - 1)", "most)")),
        ]
    script = "".join(
        f"commit refs/heads/main\ncommitter Bo <bo@x.org> {START + day * DAY} +0000\n"
        f"data <<END\n{message}\nEND\nM 644 inline {path}\ndata <<END\n{content}END\n"
        for day, (message, path, content) in enumerate(edits)
    )
    repo.git("fast-import", "--quiet", input=script)
    repo.git("reset", "-q", "--hard")
    commits = repo.git("rev-list", "--reverse", "HEAD").split()
    return Planted(commits, dict(zip(commits[3::4], commits[::4], strict=True)))
