"""Why git does not know a revision, and what may have been meant."""

import difflib
import re

from jitguard.git.repository import Repository
from jitguard.wording import counted

MAINLINES = ("main", "master", "trunk", "develop")
_LIKENESS = 0.8  # of a name to its misspelling


def advice_on(repository: Repository, revision: str) -> str:
    """Words to add to the error, or none."""
    name = re.split(r"[~^:]|@\{", revision)[0]
    commit = repository.commit_id(name)
    if name and not commit and (meant := _meant_by(name, _ref_names(repository))):
        return f"; did you mean '{meant}{revision.removeprefix(name)}'?"
    if repository.shallow_boundary:
        return "; this clone is shallow: git fetch --unshallow"
    if commit and re.fullmatch(r"~\d*", revision.removeprefix(name)):
        earlier = int(repository.text("rev-list", "--count", "--first-parent", commit, "--")) - 1
        return f"; {name} has only {counted(earlier, 'commit')} before it"
    return "; there are no commits yet" if name == "HEAD" and not commit else ""


def _ref_names(repository: Repository) -> list[str]:
    folders = "refs/heads", "refs/remotes", "refs/tags"
    return repository.text("for-each-ref", "--format=%(refname:lstrip=2)", *folders).split()


def _meant_by(name: str, known: list[str]) -> str | None:
    """The same branch on a remote, the mainline by another name, or a name that is much alike."""
    remote, slash, branch = name.rpartition("/")
    guesses = [ref for ref in known if ref.partition("/")[2] == name]
    if branch in MAINLINES:
        guesses += [f"{remote}{slash}{mainline}" for mainline in MAINLINES]
    guesses += difflib.get_close_matches(name, ["HEAD", *known], 1, _LIKENESS)
    return next((guess for guess in guesses if guess in ("HEAD", *known) and guess != name), None)
