"""A throwaway clone in which the study makes commits of its own."""

from collections.abc import Sequence
from pathlib import Path

from jitguard.git.process import Git, GitError
from jitguard.git.repository import Repository

from ...clones import folder_name, open_clone
from .cases import Project

_AUTHOR = ("-c", "user.name=Study", "-c", "user.email=study@example.org")


class Workshop:
    """It borrows the objects of the real clone, which stays untouched."""

    def __init__(self, project: Project, clones: Path, work: Path) -> None:
        self.project = project
        self.folder = work.absolute() / folder_name(project.repository)
        if not self.folder.exists():
            objects = open_clone(clones, project.repository, project.commit).common_dir / "objects"
            self.folder.mkdir(parents=True)
            Git(self.folder).run("init", "--quiet", "--bare")
            (self.folder / "objects" / "info" / "alternates").write_text(f"{objects}\n")
            Git(self.folder).run("update-ref", "HEAD", project.commit)
        self.repository = Repository(self.folder)
        self._git = Git(self.folder, {"GIT_INDEX_FILE": str(self.folder / "study-index")})

    def start_from(self, commit: str) -> None:
        self._git.run("read-tree", commit)

    def reverse(self, commit: str, paths: Sequence[str]) -> bool:
        """Stage the undoing of what the commit did to these paths, if its patch still fits."""
        try:
            patch = self._git.run("diff-tree", "-p", "-U2", commit, "--", *paths)
            self._git.run("apply", "--reverse", "--cached", "--whitespace=nowarn", feed=patch)
        except GitError:
            return False
        return True

    def read(self, path: str, commit: str = "") -> bytes:
        """As the commit has it, or else as it is staged."""
        return self._git.run("cat-file", "blob", f"{commit}:{path}")

    def stage(self, path: str, content: bytes | None) -> None:
        entry = f"0 {'0' * len(self.project.commit)}"
        if content is not None:
            blob = self._git.run("hash-object", "-w", "--stdin", feed=content).decode().strip()
            entry = f"100644 {blob}"
        self._git.run("update-index", "--index-info", feed=f"{entry}\t{path}\n".encode())

    def commit(self, parent: str) -> str:
        """With a message that gives nothing away."""
        tree = self._git.text("write-tree", "--missing-ok")
        return self._git.text(*_AUTHOR, "commit-tree", tree, "-p", parent, "-m", "Update")
