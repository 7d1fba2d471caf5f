import contextlib
import random
import re
import shlex

import pytest

from jitguard.git.repository import Repository
from jitguard.testing.runners import Runners, commands

UNITTEST = "import unittest\n"
JAVA = "package org.shop;\n"
POOL_TEST = "core/src/test/java/org/shop/PoolTest.java"
SPEC = "describe Pool do\n  it 'retries' do\n  end\nend\n"


@contextlib.contextmanager
def runners_of(repo, commit=None):
    with contextlib.closing(Repository(repo.path)) as repository:
        yield Runners(repository, commit)


@pytest.mark.parametrize(
    ("files", "names", "spelled", "command"),
    [
        (
            {"tests/test_pool.py": UNITTEST, "tox.ini": "deps = pytest"},
            ("TestPool", "test_retry"),
            "tests/test_pool.py::TestPool::test_retry",
            "pytest tests/test_pool.py::TestPool::test_retry",
        ),
        (
            {"-x/test_$(id).py": ""},
            ("test_a",),
            "./-x/test_$(id).py::test_a",
            "pytest './-x/test_$(id).py::test_a'",
        ),
        (
            {"lib/tests/test_pool.py": UNITTEST, "lib/setup.py": ""},
            ("Pool", "test_retry"),
            "tests.test_pool.Pool.test_retry",
            "(cd ./lib && python -m unittest tests.test_pool.Pool.test_retry)",
        ),
        (
            {"tests/base.py": "class Checks(object):"},
            ("Checks", "test_retry"),
            "tests/base.py::Checks::test_retry",
            "pytest -k test_retry",
        ),
        (
            {"tests/base.py": f"{UNITTEST}class Checks:"},
            ("Checks", "test_retry"),
            "tests.base.Checks.test_retry",
            "python -m unittest -ktest_retry",
        ),
        (
            {"src/test/java/Base.java": "public abstract class Base {", "pom.xml": "<project/>"},
            ("Base", "retries"),
            "Base#retries",
            "mvn test '-Dtest=*#retries'",
        ),
        (
            {"a.test.js": "", "package.json": '{"jest": {}}'},
            (r"caf\u00e9 \x41 \u{1F600}",),
            r"a.test.js > caf\u00e9 \x41 \u{1F600}",
            "npx jest --runTestsByPath ./a.test.js -t 'caf.* .* .*$'",
        ),
        (
            {"api/pool/pool_test.go": "", "api/go.mod": ""},
            ("TestRetry", "two times", "${each.name}"),
            "api/pool.TestRetry/two_times",
            "(cd ./api && go test ./pool -run '^TestRetry$')",
        ),
        (
            {"pool_test.go": "func (s *Suite) TestRetry() {}"},
            ("TestRetry",),
            "TestRetry",
            "go test . -run '/^TestRetry$'",
        ),
        (
            {"a/pool.test.js": "", "a/package.json": "{}", "package.json": '{"jest": {}}'},
            ("take()", "retries %i times"),
            "a/pool.test.js > take() > retries %i times",
            "npx jest --runTestsByPath ./a/pool.test.js -t 'take...+retries .* times$'",
        ),
        (
            {"a/pool.test.ts": "", "a/package.json": '{"jest": 1, "test": "vitest run"}'},
            ("--help",),
            "a/pool.test.ts > --help",
            "(cd ./a && npx vitest run ./pool.test.ts -t 'help$')",
        ),
        (
            {POOL_TEST: JAVA, "core/pom.xml": "<project/>"},
            ("PoolTest", "Inner", "retries"),
            "org.shop.PoolTest$Inner#retries",
            "(cd ./core && mvn test '-Dtest=org.shop.PoolTest$Inner#retries')",
        ),
        (
            {POOL_TEST: JAVA, "settings.gradle": "", "gradlew": "#!/bin/sh"},
            ("PoolTest", "retries"),
            "org.shop.PoolTest.retries",
            "./gradlew -p ./core test --tests=org.shop.PoolTest.retries",
        ),
        (
            {"src/net/pool/mod.rs": "", "Cargo.toml": ""},
            ("tests", "retries"),
            "net::pool::tests::retries",
            "cargo test -- net::pool::tests::retries",
        ),
        ({"tests/pool.rs": "", "Cargo.toml": ""}, ("retries",), "retries", "cargo test -- retries"),
        (
            {"spec/pool_spec.rb": SPEC, "Gemfile": ""},
            ("Pool", "retries"),
            "./spec/pool_spec.rb:2",
            "bundle exec rspec ./spec/pool_spec.rb:2",
        ),
        ({"t/pool.c": ""}, ("test_retry",), "t/pool.c > test_retry", None),
    ],
)
def test_each_runner_has_its_spelling(repo, files, names, spelled, command):
    commit = repo.commit(files)
    for revision in commit, None:
        with runners_of(repo, revision) as runners:
            test = runners.address(next(iter(files)), names)
        assert (test.id, commands([test])) == (spelled, [command] if command else [])


@pytest.mark.parametrize(
    ("constraint", "options"),
    [
        ("//go:build integration", "-tags=integration "),
        ("//go:build (linux || arm64) && go1.21 && e2e && !(short || tiny) && db", "-tags=e2e,db "),
        ("//go:build slow && race\n// +build slow,race", "-race -tags=slow "),
        ("//go:build !windows && !purego", ""),
    ],
)
def test_go_is_given_the_tags_that_a_file_asks_for(repo, constraint, options):
    repo.stage({"a_test.go": f"{constraint}\n\npackage a\n\n//go:build too_late\n"})
    with runners_of(repo) as runners:
        test = runners.address("a_test.go", ["TestA"])
    assert commands([test]) == [f"go test {options}. -run '^TestA$'"]


def test_tests_of_one_runner_share_a_command(repo):
    repo.stage({"go.mod": ""})
    named = [("a_test.go", "TestA"), ("test_a.py", "test_a"), ("b_test.go", "TestB")]
    with runners_of(repo) as runners:
        tests = [runners.address(path, [name]) for path, name in named]
    assert commands(tests) == ["go test . -run '^TestA$|^TestB$'", "pytest test_a.py::test_a"]


def test_any_name_stays_text_and_finds_its_test(repo):
    repo.stage({"package.json": '{"jest": {}}'})
    chance = random.Random(1)
    with runners_of(repo) as runners:
        for _ in range(300):
            name = "".join(chance.choices("ab -'\"`$(){}[]|*+?^\\;&!%#\n\x1bé😀", k=6))
            [command] = commands([runners.address("a.test.js", [name])])
            *_, option, pattern = shlex.split(command)
            assert option == "-t" and command.isprintable() and not pattern.startswith("-")
            assert re.search(pattern, name, re.DOTALL) and "|" not in pattern


def test_a_path_that_a_terminal_would_obey_gets_no_command(repo):
    with runners_of(repo) as runners:
        tests = [runners.address(f"test_{sign}.py", ["test_a"]) for sign in "\n\x1b\\"]
    assert commands(tests) == []
