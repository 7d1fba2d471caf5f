"""What git is asked about one repository."""

import contextlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property, partial
from io import BufferedReader
from pathlib import Path

from jitguard.budget import UNLIMITED, Budget
from jitguard.files import Folder
from jitguard.git.checkout import Checkout
from jitguard.git.location import locate
from jitguard.git.missing import sure_to_fail
from jitguard.git.pipes import OutputTooLargeError, Server
from jitguard.git.process import Git, MissingObjectError, Setup, Unreadable, encode, why_unreadable
from jitguard.store.bounded import BoundedCache
from jitguard.store.last_values import LastValues
from jitguard.store.tables import Store

DIFF_OPTIONS = (
    *("-r", "-z", "--raw", "--no-abbrev", "-M", "-l1000", "--diff-algorithm=myers"),
    *("--no-ext-diff", "--no-textconv", "--ignore-submodules=none"),
)
DIFF_TREE = ("diff-tree", "--stdin", "--root", "--always", *DIFF_OPTIONS)
CHECK_MAILMAP = ("check-mailmap", "--stdin")
CONTENTS, SIZES = ("cat-file", "--batch"), ("cat-file", "--batch-check")
WALK = ("rev-list", "--parents", "--ignore-missing", "--stdin")
# Git falls back on these where the work tree has no such file.
SETTINGS_IN_INDEX = ("ls-files", "-sz", "*.gitattributes", ".mailmap")
VERSION = ("version",)
PROMISORS = ("config", "--get-regexp", r"\.(promisor|partialclone)$")

_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}
_CROWD = 3  # failed diffs, from which on it pays to look for missing objects first


class Repository(Git):
    """The repository in `folder`, or else the one that git's variables or the cwd point to.

    `head` stands in for HEAD.
    """

    def __init__(
        self,
        folder: Path | None = None,
        head: str | None = None,
        last_values: LastValues | None = None,
    ) -> None:
        location = locate(folder)
        super().__init__(location.root, location.variables)
        self.git_dir, self.common_dir = location.git_dir, location.common_dir
        self.empty_tree = _EMPTY_TREES[location.object_format]
        self.last_values = last_values or LastValues()
        self.store = Store(self.common_dir)
        self.on_close(self.store.close)
        self._head = head or "HEAD"
        self._scratch_objects: str | None = None
        self._blobs = BoundedCache[str, bytes](16 << 20)
        self._servers: dict[tuple[str, ...], Server] = {}
        self.index_file = self.variables.get("GIT_INDEX_FILE", self.git_dir / "index")
        self.has_work_tree = location.has_work_tree
        self.is_checked_out = self.has_work_tree and os.path.exists(self.index_file)
        # Where files are read that are not on disk: nowhere, in the index, or in the commit.
        self._stored_in: str | None = None
        if not self.is_checked_out:
            self._stored_in = self._head
        elif (self.git_dir / "info" / "sparse-checkout").exists():
            self._stored_in = ""

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self.commit_id(self._head)

    @property
    def tips(self) -> list[str]:
        """HEAD, if there is one."""
        return [self.head] if self.head else []

    @property
    def files(self) -> Folder:
        """Its settings and models."""
        if self._stored_in is None:
            return Folder(self.root)
        return Checkout(self.root, self, self._stored_in)

    @cached_property
    def is_filtered(self) -> bool:
        """Whether it was cloned with `--filter`, and so may lack most of its history's files."""
        return bool(self.attempt(*PROMISORS))

    @cached_property
    def has_mailmap(self) -> bool:
        """One that a filtered clone has not fetched does not count: git would die of it."""
        if (self.root / ".mailmap").exists():
            return True
        stored = f"{self._stored_in}:.mailmap"
        return self._stored_in is not None and bool(self.attempt("cat-file", "-s", stored))

    @cached_property
    def local_attributes(self) -> bytes:
        """The one file of attributes that git cannot be kept from reading for a diff."""
        path = self.common_dir / "info" / "attributes"
        return path.read_bytes() if path.is_file() else b""

    @cached_property
    def shallow_boundary(self) -> frozenset[str]:
        """Commits whose parents were not cloned. They seem to add every file."""
        listing = self.common_dir / "shallow"
        cut = listing.read_text().split() if listing.exists() else []
        # Git lists a true root too, when the depth happens to end there.
        return frozenset(
            commit
            for commit, content in zip(cut, self.objects(cut), strict=True)
            if content is None or b"\nparent " in content.partition(b"\n\n")[0]
        )

    def commit_id(self, revision: str) -> str | None:
        if "\0" in revision:
            return None
        found = self.attempt("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        return found if found and found.isalnum() else None  # "^main" passes as "^ID"

    def diffs(
        self, commits: Sequence[str], *options: str, budget: Budget = UNLIMITED
    ) -> Generator[tuple[str, bytes | Unreadable], None, None]:
        """Each commit with its `diff-tree` output. "ID BASE" compares a commit with any other."""
        end = f"~{os.urandom(12).hex()}\n"  # git echoes a line that is not an id
        done, size, failures = 0, len(commits), 0
        while batch := commits[done : done + size]:
            failing = set(self.shallow_boundary)  # git would show them as adding every file
            if failures >= _CROWD:
                lacking = sure_to_fail(self, partial(self.diffs, budget=budget), batch, options)
                failing, failures = failing | lacking, failures if lacking else 0
            feed = "".join(f"{commit}\n{end}" for commit in batch if commit not in failing)
            records = self.records(
                *DIFF_TREE, *options, end=end.encode(), feed=feed.encode(), budget=budget
            )
            try:
                with contextlib.closing(records):
                    for commit in batch:
                        record = b"" if commit in failing else next(records, b"")
                        yield commit, record or Unreadable.MISSING
                        done += 1
                size *= 4
            except (MissingObjectError, OutputTooLargeError) as error:
                yield commits[done], why_unreadable(error)
                done, size, failures = done + 1, 256, failures + 1

    def objects(self, names: Sequence[str]) -> Iterator[bytes | None]:
        """The content of each object, or None for a missing one."""
        return self._server(*CONTENTS).ask(_requests(names), _read_object)

    def blob(self, name: str) -> bytes | None:
        """By its id, or by another name that will always mean the same."""
        content = self._blobs.get(name)
        if content is None and (content := next(self.objects([name]))):
            self._blobs.keep(name, content, len(content))
        return content

    def sizes(self, names: Sequence[str]) -> Iterator[int | None]:
        return self._server(*SIZES).ask(_requests(names), _read_size)

    @property
    def check_attr(self) -> tuple[str, ...]:
        command = ("check-attr", "--stdin", "-z")
        return command if self.is_checked_out else (*command, "--cached")

    def attributes(self, paths: Sequence[str], *names: str) -> list[tuple[bytes, ...]]:
        """For each path, the value of each attribute."""

        def read_values(output: BufferedReader) -> tuple[bytes, ...]:
            answer = b""
            while (missing := 3 * len(names) - answer.count(b"\0")) and (ahead := output.peek()):
                *fields, rest = ahead.split(b"\0", missing)
                answer += output.read(len(ahead) - (len(rest) if len(fields) == missing else 0))
            return tuple(answer.split(b"\0")[2::3])

        server = self._server(*self.check_attr, *names)
        answers = server.ask([encode(path) + b"\0" for path in paths], read_values)
        return [values or (b"unspecified",) * len(names) for values in answers]

    def keep_new_objects_aside(self, index_file: str | None = None) -> None:
        """From now on, git writes objects to a scratch folder, and reads from both places."""
        if index_file:
            self._environment["GIT_INDEX_FILE"] = self.index_file = index_file
        if self._scratch_objects:
            return
        self._scratch_objects = self.scratch_folder()
        objects = self.variables.get("GIT_OBJECT_DIRECTORY", self.common_dir / "objects")
        Path(self._scratch_objects, "info").mkdir()
        Path(self._scratch_objects, "info", "alternates").write_bytes(os.fsencode(objects))
        self._environment["GIT_OBJECT_DIRECTORY"] = self._scratch_objects
        self.forget_expected()
        for server in self._servers.values():
            server.stop()

    def scratch_folder(self) -> str:
        folder = tempfile.mkdtemp(prefix="jitguard-")
        self.on_close(partial(shutil.rmtree, folder, ignore_errors=True))
        return folder

    def _setup(self, command: str) -> Setup:
        if command in ("diff-tree", "diff-index", "merge-tree"):
            return self._without_attributes(command)
        if command in ("check-attr", "ls-files"):
            variables = {"GIT_LITERAL_PATHSPECS": "0"}
            if not self.is_checked_out and self.head:
                variables["GIT_INDEX_FILE"] = self._index_of_head
            return Setup(("attr.tree=", "core.sparseCheckout=false"), variables)
        if command == "grep":
            return Setup(("core.sparseCheckout=false",), {"GIT_LITERAL_PATHSPECS": "0"})
        if command == "check-mailmap" and not (self.root / ".mailmap").exists():
            return Setup((f"mailmap.blob={self._stored_in}:.mailmap",), {})
        return super()._setup(command)

    def _without_attributes(self, command: str) -> Setup:
        """So that a diff depends on its commit alone. An older git reads none if it is bare."""
        config = (
            "core.bare=true",
            # Where git expects no conversion, it reads a staged file from disk, as it is there.
            "core.autocrlf=input",
            # A driver of our own, or a personal `diff.default.*` would apply to every file.
            f"core.attributesFile={Path(__file__).with_name('plain.gitattributes')}",
            *("diff.jitguard.binary=auto", "diff.default.binary=auto"),
            *("merge.conflictStyle=merge", "merge.default=text", "merge.renormalize=false"),
            *("merge.renames=true", "merge.renameLimit=7000", "merge.directoryRenames=true"),
        )
        variables = {
            "GIT_ATTR_SOURCE": self.empty_tree,
            "GIT_DIR": str(self.git_dir),
            "GIT_COMMON_DIR": str(self.common_dir),
            "GIT_IMPLICIT_WORK_TREE": "0",
            "GIT_WORK_TREE": "",
        }
        if command != "diff-index":  # it would read the index for nothing
            variables["GIT_INDEX_FILE"] = str(self.git_dir / "no-index")
        return Setup(config, variables)

    @cached_property
    def _index_of_head(self) -> str:
        """Before 2.40, git reads a commit's attributes only through an index."""
        folder = self.scratch_folder()
        variables = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        whole = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")
        git = Git(self.root, self.variables | variables)
        git.attempt(*whole, *self.without_hooks(), "read-tree", self._head)
        return variables["GIT_INDEX_FILE"]

    def _server(self, *args: str) -> Server:
        if args not in self._servers:
            self._servers[args] = Server(partial(Git._start, weakref.proxy(self), args))
            self.on_close(self._servers[args].stop)
        return self._servers[args]


def _requests(names: Sequence[str]) -> list[bytes]:
    """Git takes one name a line, so a path with a line break in it counts as missing."""
    return [b"\n" if "\n" in name else encode(name) + b"\n" for name in names]


def _read_size(output: BufferedReader) -> int | None:
    last_word = output.readline().split()[-1]
    return int(last_word) if last_word.isdigit() else None


def _read_object(output: BufferedReader) -> bytes | None:
    size = _read_size(output)
    return None if size is None else output.read(size + 1)[:-1]
