"""Git's own merge of a commit's parents, against which a person's resolution shows.

It is made in a scratch repository that shares the objects and nothing else. So no setting bears
on it, and no merge driver is started.
"""

import os
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from jitguard.git.process import Git, GitError, Unreadable
from jitguard.git.repository import Repository

_WITHOUT_SETTINGS = {
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_PARAMETERS": "",
}
_AS_ANYONE = ("-c", "user.name=jitguard", "-c", "user.email=jitguard@localhost")
_AS_STORED = "* !merge !eol -text -ident !working-tree-encoding\n"
_REMERGED = ("log", "--merges", "--no-walk", "--stdin", "--remerge-diff", "--raw", "--no-renames")


class Replay(NamedTuple):
    """What a rebase made of some commits."""

    commit: str
    onto: str  # its parent, or the commit itself if nothing of the originals was kept
    originals: list[str]
    author: str
    time: int
    message: str


class Merger:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def clean_among(self, commits: Sequence[str]) -> set[str]:
        """The merges that are known to be just as git makes them. One process tells for all."""
        if not commits:
            return set()
        try:
            listing = self._git.run(
                *_REMERGED, "--format=%x00%H %P", feed="\n".join(commits).encode()
            )
        except GitError:  # git is older than 2.36, or the clone lacks a file
            return set()
        records = map(str.split, listing.decode(errors="replace").split("\0"))
        return {words[0] for words in records if len(words) == 3}  # two parents, and no diff

    def own_merge(self, parents: Sequence[str]) -> str | Unreadable:
        """A tree, with markers at each conflict. An octopus takes in one parent after another."""
        ours, *earlier, last = parents
        try:
            for theirs in earlier:
                step = (self._merged(ours, theirs), "-p", ours, "-p", theirs, "-m", "Merge")
                ours = self._git.text(*_AS_ANYONE, "commit-tree", *step)
            return self._merged(ours, last)
        except GitError:
            return Unreadable.MISSING

    def own_replay(self, commits: Sequence[str], onto: str) -> str | Unreadable:
        """As `own_merge`, for commits that a rebase puts onto another, one after the other."""
        tree = f"{onto}^{{tree}}"
        try:
            for commit in commits:
                # A stand-in for `onto`, whose merge base with the commit is that one's parent.
                step = (tree, "-p", f"{commit}^", "-m", "Base")
                tree = self._merged(self._git.text(*_AS_ANYONE, "commit-tree", *step), commit)
            return tree
        except GitError:
            return Unreadable.MISSING

    def _merged(self, ours: str, theirs: str) -> str:
        # In a shallow clone, histories only seem to be unrelated.
        unrelated = () if self._repository.shallow_boundary else ("--allow-unrelated-histories",)
        args = ("merge-tree", "--write-tree", "--no-messages", *unrelated, ours, theirs)
        try:
            # A conflict makes git fail too, but only after it has named the tree.
            return next(self._git.records(*args, end=b"\n")).decode()
        except GitError as error:
            if not str(error).startswith("usage:"):
                raise
        return self._merged_on_disk(ours, *unrelated, theirs)

    def _merged_on_disk(self, ours: str, *theirs: str) -> str:
        """Before 2.38, git can merge only in a work tree."""
        git = self._git_with_files
        git.run("checkout", "--quiet", "--force", "--detach", ours)
        if git.attempt(*_AS_ANYONE, "merge", "--quiet", "--no-commit", "--no-ff", *theirs) is None:
            git.run("rev-parse", "--verify", "MERGE_HEAD")  # else it was no conflict that failed
            git.run("add", "--all", "--force")
        return git.text("write-tree")

    @cached_property
    def _git_with_files(self) -> Git:
        (self._git.root / "info").mkdir()
        (self._git.root / "info" / "attributes").write_text(_AS_STORED)
        files = self._repository.scratch_folder()
        return Git(Path(files), self._git.variables | {"GIT_WORK_TREE": files})

    @cached_property
    def _git(self) -> Git:
        repository = self._repository
        repository.keep_new_objects_aside()
        folder = Path(repository.scratch_folder())
        variables = dict.fromkeys(("GIT_DIR", "HOME", "XDG_CONFIG_HOME"), str(folder))
        variables |= _WITHOUT_SETTINGS
        kind = f"--object-format={repository.text('rev-parse', '--show-object-format')}"
        Git(folder, variables).run("init", "--quiet", "--bare", "--template=", kind)
        if repository.shallow_boundary:
            shutil.copy(repository.common_dir / "shallow", folder)
        objects = repository.path("--git-path", "objects")
        git = Git(folder, variables | {"GIT_OBJECT_DIRECTORY": objects})
        repository.on_close(git.close)
        return git
