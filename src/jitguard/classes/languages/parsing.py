"""Parsing with tree-sitter: quickly for a file's next version, and past what a grammar lacks."""

import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any, TypeVar

from tree_sitter import Language, Node, Parser, Tree

from jitguard.classes.facts import Member, Members, UnreadableError
from jitguard.classes.languages.differences import differences

T = TypeVar("T")

SYNTAX_ERROR = "has a syntax error"
_ROUNDS = 8
_MOST_ERRORS = 200
_DEEPEST_ERROR = 500  # each step up from a node walks down from the root again
_KEPT_TREES = 256
_KEPT_MEANINGS = 120_000
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

# Given a text and its errors: a text of the same length and lines, without the statements at fault.
Repair = Callable[[bytes, list[Node]], bytes]
_Meanings = dict[tuple[bytes, str], Any]


class Parsed:
    def __init__(self, text: bytes, root: Node, meanings: _Meanings | None) -> None:
        """`root` has no error node. A repaired tree is not that of the text, and shares nothing."""
        self.text, self.root, self._is_repaired = text, root, meanings is None
        self._meanings = {} if meanings is None else meanings
        self.members: Members = {}

    def meaning(self, node: Node, scope: str, read: Callable[[Node], T], end: int = 0) -> T:
        """What `read` makes of the node. Code that was met before, in any file, is not read again.

        `scope` names all that the result depends on besides the code, which may `end` early.
        """
        key = self.text[node.start_byte : end or node.end_byte], scope
        meaning = self._meanings.get(key)
        if meaning is None:
            meaning = self._meanings[key] = read(node)
        return meaning

    def member(self, node: Node, scope: str, read: Callable[[Node], Member]) -> Member:
        """Likewise, and it is noted in `members`, which a later run can start from."""
        key = sha256(self.text[node.start_byte : node.end_byte]).digest(), scope
        member = self._meanings.get(key)
        if member is None:
            member = self._meanings[key] = read(node)
        if not self._is_repaired:
            self.members[key] = member
        return member


class TreeGrammar:
    def __init__(
        self,
        language: object,
        prepare: Callable[[bytes], bytes],
        check: Callable[[bytes], None],
        repairs: list[Repair],
    ) -> None:
        """Every file goes through `prepare`. The repairs are tried in turn, the last one again.

        `check` refuses a text on which the parser would crash or stall, which nothing could catch.
        """
        self._parser = Parser(Language(language))
        self._prepare, self._check, self._repairs = prepare, check, repairs
        self._last: dict[str, tuple[bytes, Tree]] = {}  # the latest last
        self._meanings: _Meanings = {}

    def parse(self, path: str, content: bytes, known: Members) -> Parsed:
        text = self._prepare(content + b"\n")
        self._check(text)
        name = "/".join(path.split("/")[-2:])  # so that a move seldom costs a file its tree
        tree = self._next_version(name, text)
        if tree.root_node.has_error:
            return Parsed(text, self._repaired(text), None)
        self._last[name] = text, tree
        if len(self._last) > _KEPT_TREES:
            del self._last[next(iter(self._last))]
        if len(self._meanings) > _KEPT_MEANINGS:
            self._meanings.clear()
        self._meanings |= known
        return Parsed(text, tree.root_node, self._meanings)

    def _next_version(self, name: str, text: bytes) -> Tree:
        """The parser reuses the parts of the file's last tree that did not change."""
        if name not in self._last:
            return self._parser.parse(text)
        old, tree = self._last.pop(name)
        last, done = 0, 0
        for old_start, old_end, start, end in differences(old, text):
            # Earlier differences are applied already, so up to `start` the tree follows `text`.
            row = last + text.count(b"\n", done, start)
            old_last = row + old.count(b"\n", old_start, old_end)
            last, done = row + text.count(b"\n", start, end), end
            tree.edit(start, start + old_end - old_start, end, (row, 0), (old_last, 0), (last, 0))
        return self._parser.parse(text, tree)

    def _repaired(self, text: bytes) -> Node:
        """Always from a fresh parse: how the parser recovers depends on the tree that it reuses."""
        root = self._parser.parse(text).root_node
        for attempt in range(_ROUNDS):
            errors = list(_errors(root))
            if not errors:
                return root
            if len(errors) > _MOST_ERRORS:
                break
            repaired = self._repairs[min(attempt, len(self._repairs) - 1)](text, errors)
            if repaired != text:
                self._check(repaired)
                text, root = repaired, self._parser.parse(repaired).root_node
        raise UnreadableError(SYNTAX_ERROR)


def _errors(root: Node) -> Iterator[Node]:
    """A token that the parser made up leaves a sound tree, unless it ends a block."""
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > _DEEPEST_ERROR:
            raise UnreadableError(SYNTAX_ERROR)
        if node.is_error or (node.is_missing and node.type == "}"):
            yield node
        else:
            waiting += ((child, depth + 1) for child in node.children if child.has_error)


def nested(opening: bytes, closing: bytes) -> bytes:
    """A pattern for a pair of brackets, with up to four more levels of them inside."""
    opening, closing, pattern = re.escape(opening), re.escape(closing), b"(?!)"
    for _ in range(5):
        pattern = b"%b(?:[^%b]++|%b)*+%b" % (opening, opening + closing, pattern, closing)
    return pattern


def blank(text: bytes) -> bytes:
    return text.translate(_BLANKS)


def words(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """The children that are neither punctuation nor comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []
