"""The outline agrees with tree-sitter on real Python, and on Java in many layouts."""

import argparse
import asyncio.base_events
import dataclasses
import random
import unittest.case
from pathlib import Path

import pytest

from jitguard_train.studies.parsed_outline import outlined, parsed

# A line may break at each space.
JAVA_MEMBERS = [
    "@Test void takes() throws IOException, Error { run(() -> { }); }",
    '@ParameterizedTest @CsvSource({ "a, }", "(" }) public void waits(@Size(max = 2) int a) { }',
    "private static <T extends List<T>> Map<T, int[]> rows(T a) { if (a) { } return null; }",
    "Task later() { return new Task(1) { @Override public void run() { } }; }",
    "@Inject private Pool pool;",
    "static final char BRACE = '{';",
    "abstract void close();",
    "static { load(); }",
    "/* void old() { */",
    "record Row(int a) implements Line { Row with(int b) { return this; } }",
    "enum Size { SMALL, LARGE; int bytes() { switch (this) { default: return 1; } } }",
]


def java_class(chance, depth=0):
    members = chance.sample(JAVA_MEMBERS, 5)
    if depth < 2:
        members.append("@Nested " + java_class(chance, depth + 1))
    chance.shuffle(members)
    return f"final class~Pool{depth} extends Base<Row> {{ {' '.join(members)} }}"


def wrapped(text, chance):
    """No formatter breaks a line after the keyword of a type, or inside a string."""
    text = text.replace("record ", "record~").replace("enum ", "enum~").replace("new ", "new~")
    words = text.replace('"a, }"', '"a,~}"').split(" ")
    return "".join(word + chance.choice([" ", " ", "\n  "]) for word in words).replace("~", " ")


def assert_agrees(suffix, content):
    expected = parsed(suffix, content)
    assert expected
    assert sorted(outlined(suffix, content)) == sorted(expected)


@pytest.mark.parametrize("module", [argparse, asyncio.base_events, dataclasses, unittest.case])
def test_python_of_the_standard_library(module):
    assert_agrees(".py", Path(module.__file__).read_bytes())


@pytest.mark.parametrize("seed", range(20))
def test_java_however_it_is_wrapped(seed):
    chance = random.Random(seed)
    assert_agrees(".java", wrapped(java_class(chance), chance).encode())
