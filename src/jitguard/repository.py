"""What git is asked about one repository."""

import os
import weakref
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property, partial
from io import BufferedReader
from pathlib import Path

from jitguard.deadline import NEVER, Deadline
from jitguard.git import LOCATION_VARIABLES, Git, GitError, Unreadable, encode, why_unreadable
from jitguard.pipes import OutputTooLargeError, Server

DIFF_OPTIONS = (
    *("-r", "-z", "--raw", "--no-abbrev", "-M", "-l1000", "--diff-algorithm=myers"),
    *("--no-ext-diff", "--no-textconv", "--ignore-submodules=none"),
)
DIFF_TREE = ("diff-tree", "--stdin", "--root", "--always", *DIFF_OPTIONS)
CHECK_ATTR = ("check-attr", "--stdin", "-z")
CHECK_MAILMAP = ("check-mailmap", "--stdin")
CONTENTS, SIZES = ("cat-file", "--batch"), ("cat-file", "--batch-check")
WALK = ("rev-list", "--parents", "--ignore-missing", "--stdin")


class Repository(Git):
    """The repository in `folder`, or else the one that git's variables or the cwd point to.

    `head` stands in for HEAD.
    """

    def __init__(self, folder: Path | None = None, head: str | None = None) -> None:
        super().__init__(folder or Path.cwd())
        if folder is None:
            # `commit -a` and `commit PATH` stage into a temporary GIT_INDEX_FILE.
            self._environment |= {
                name: os.path.abspath(os.environ[name])
                for name in LOCATION_VARIABLES
                if os.environ.get(name)
            }
        places = self.text(
            *("rev-parse", "--is-inside-work-tree", "--path-format=absolute"),
            *("--git-dir", "--git-common-dir", "--show-cdup"),
        ).split("\n")
        self.has_work_tree = places[0] == "true"
        self.git_dir, self.common_dir = Path(places[1]), Path(places[2])
        self.root = (self.root / places[3]).resolve() if self.has_work_tree else self.git_dir
        if not self.has_work_tree:
            self._config.append(f"mailmap.blob={head or 'HEAD'}:.mailmap")
        self._head = head or "HEAD"
        self._servers: dict[tuple[str, ...], Server] = {}

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self.commit_id(self._head)

    @property
    def tips(self) -> list[str]:
        """HEAD, if there is one."""
        return [self.head] if self.head else []

    @cached_property
    def has_mailmap(self) -> bool:
        return not self.has_work_tree or (self.root / ".mailmap").is_file()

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
        found = self.attempt("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        return found if found and found.isalnum() else None  # "^main" passes as "^ID"

    def diffs(
        self, commits: Sequence[str], *options: str, deadline: Deadline = NEVER
    ) -> Generator[tuple[str, bytes | Unreadable], None, None]:
        """Each commit with its `diff-tree` output. "ID BASE" compares a commit with any other."""
        end = f"~{os.urandom(12).hex()}\n"  # git echoes a line that is not an id
        args = (*DIFF_TREE, *options)
        done, batch = 0, len(commits)
        while done < len(commits):
            feed = "".join(f"{commit}\n{end}" for commit in commits[done : done + batch])
            try:
                records = self.records(
                    *args, end=end.encode(), feed=feed.encode(), deadline=deadline
                )
                for record in records:
                    yield commits[done], record or Unreadable.MISSING
                    done += 1
                batch *= 4
            except (GitError, OutputTooLargeError) as error:
                yield commits[done], why_unreadable(error)
                # Failures come in crowds, so start again with little.
                done, batch = done + 1, 64

    def objects(self, names: Sequence[str]) -> Iterator[bytes | None]:
        """The content of each object, or None for a missing one."""
        requests = [encode(name) + b"\n" for name in names]
        return self._server(*CONTENTS).ask(requests, _read_object)

    def sizes(self, names: Sequence[str]) -> Iterator[int | None]:
        requests = [encode(name) + b"\n" for name in names]
        return self._server(*SIZES).ask(requests, _read_size)

    def attributes(self, paths: Sequence[str], *names: str) -> list[tuple[bytes, ...]]:
        """For each path, the value of each attribute."""

        def read_values(output: BufferedReader) -> tuple[bytes, ...]:
            answer = b""
            while (missing := 3 * len(names) - answer.count(b"\0")) and (ahead := output.peek()):
                *fields, rest = ahead.split(b"\0", missing)
                answer += output.read(len(ahead) - (len(rest) if len(fields) == missing else 0))
            return tuple(answer.split(b"\0")[2::3])

        server = self._server(*CHECK_ATTR, *names)
        answers = server.ask([encode(path) + b"\0" for path in paths], read_values)
        return [values or (b"unspecified",) * len(names) for values in answers]

    def _server(self, *args: str) -> Server:
        if args not in self._servers:
            start = partial(Git._start, weakref.proxy(self), args)
            self._servers[args] = server = Server(start)
            weakref.finalize(self, server.stop)
        return self._servers[args]


def _read_size(output: BufferedReader) -> int | None:
    last_word = output.readline().split()[-1]
    return int(last_word) if last_word.isdigit() else None


def _read_object(output: BufferedReader) -> bytes | None:
    size = _read_size(output)
    return None if size is None else output.read(size + 1)[:-1]
