"""The words of code, sorted into kinds and hashed, alike for every language."""

import re
import struct
import zlib

from jitguard.store.bounded import remembered

BUCKETS = 1 << 13  # of hashed words
KINDS = {
    "branches": "if elif elsif unless case",
    "alternatives": "else when switch match default",
    "loops": "for foreach while",
    "jumps": "break continue goto return yield",
    "nulls": "null NULL nullptr nil None undefined",
    "errors": "try catch except rescue finally throw raise panic err Err errno unwrap",
    "concurrency": "synchronized volatile async await go chan",
    "memory": "malloc calloc realloc free memcpy memmove memset strcpy strncpy strlen sizeof "
    "unsafe",
    "definitions": "def fn func function class struct interface enum impl trait typedef public "
    "private protected static",
    "booleans": "true false True False",
    "connectives": "and or not",
    "logging": "log LOG logger Logger printf fprintf println print console",
    "assertions": "assert ASSERT assert_eq debug_assert",
    "numbers": "",
    "names": "",
}
_KIND_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}
_KIND_OF_WORD = {word.encode(): kind for kind, words in KINDS.items() for word in words.split()}
_CONCURRENCY_PARTS = frozenset(
    b"lock unlock rlock runlock mutex atomic thread concurrent semaphore condvar executor".split()
)
_PART = re.compile(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SEPARATE = bytes(
    letter if bytes([letter]).isalnum() or letter == ord("_") or letter > 127 else ord(" ")
    for letter in range(256)
)


def words_of(code: bytes) -> list[bytes]:
    """Its names, keywords and numbers."""
    return code.translate(_SEPARATE).split()


@remembered
def kind_number(word: bytes) -> int:
    """Its place in KINDS."""
    if word in _KIND_OF_WORD:
        kind = _KIND_OF_WORD[word]
    elif word[:1].isdigit():
        kind = "numbers"
    else:
        kind = "names" if _CONCURRENCY_PARTS.isdisjoint(_parts(word)) else "concurrency"
    return _KIND_NUMBERS[kind]


@remembered
def packed_buckets(word: bytes) -> bytes:
    """The buckets of its parts (`maxSize`: max, size), as uint16."""
    buckets = [zlib.crc32(part) % BUCKETS for part in _parts(word)[:4] or [word[:3]]]
    return struct.pack(f"{len(buckets)}H", *buckets)


def _parts(word: bytes) -> list[bytes]:
    return [part.lower() for part in _PART.findall(word[:80])]
