"""A folder of clones, each named `owner+name`."""

from pathlib import Path

from jitguard.errors import JitguardError
from jitguard.git.process import clone
from jitguard.git.repository import Repository


def folder_name(name: str) -> str:
    return name.replace("/", "+")


def open_clone(clones: Path, name: str, commit: str | None = None) -> Repository:
    """GitHub's `owner/name` as of `commit`, cloned if it is not there yet."""
    folder = clones / folder_name(name)
    if not folder.is_dir():
        clone(f"https://github.com/{name}.git", folder)
    # The git folder itself, so that the state of a work tree changes no result.
    inner = [path for path in (folder / "repo" / ".git", folder / ".git") if path.is_dir()]
    if not inner and (folder / "repo" / "objects").is_dir():
        inner = [folder / "repo"]
    repository = Repository(inner[0] if inner else folder, commit)
    if repository.head is None:
        raise JitguardError(f"{folder} lacks the commit {commit or 'HEAD'}: fetch it")
    return repository
