import random

import pytest

from jitguard.errors import JitguardError
from jitguard.files import Folder
from jitguard.history.fix_messages import says_fix
from jitguard.settings import Settings, load_settings


def load(folder, content):
    (folder / ".jitguard.toml").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    return load_settings(Folder(folder))


def test_none_is_required(tmp_path):
    assert load_settings(Folder(tmp_path)) == Settings()


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    content = '\ufefffail-at = "High"\r\nignore = ["docs/"]\r\n'
    assert load(tmp_path, content) == Settings(fail_at="high", ignore=("docs/",))


@pytest.mark.parametrize("rules", ['"undoes-fix, drops-test"', '["Undoes-Fix ", "drops-test"]'])
def test_rules_are_written_as_in_a_list_or_as_in_the_option(tmp_path, rules):
    assert load(tmp_path, f"fail-on = {rules}").fail_on == ("undoes-fix", "drops-test")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('fail_at = "high"', "unknown key 'fail_at'; the keys are model, fail-at"),
        ('fail-at = "low"', "fail-at must be 'elevated' or 'high', not 'low'"),
        ("fail-at = high", "not valid TOML: .* line 1"),
        ("ignore = [1]", "ignore must be a list"),
        ("classes = 'yes'", "classes must be true or false"),
        ("model = 3", "model must be text"),
        ("fix-pattern = '('", "fix-pattern must be a regular expression"),
        ('model = "x"'.encode("utf-16"), "not UTF-8"),
        ("#" * 100_000, "larger than the limit"),
        (".".join("a" * 30_000) + "=1", "a key has over 32 parts"),
        ("[" + " . ".join(['"a\\""', "'b'"] * 4000) + "]", "a key has over 32 parts"),
        ("model = 0x" + "f" * 5000, "model must be text in quotes, not a number"),
        ("model = " + "[" * 5000, "not valid TOML"),
        ("fix-pattern = '" + r"\pL" * 20_000 + "'", "at most 2,000 Unicode classes"),
    ],
    ids=range(14),
)
def test_a_mistake_is_named(tmp_path, content, cause):
    with pytest.raises(JitguardError, match=cause):
        load(tmp_path, content)


def test_a_path_may_start_with_a_dot_for_the_root(tmp_path):
    settings = load(tmp_path, 'watch = ["./src/*", "!./src/b.c"]')
    assert list(filter(settings.watches, ["src/a.c", "src/b.c", "lib/src/a.c"])) == ["src/a.c"]


@pytest.mark.parametrize(
    "typed",
    [r"'src\billing'", r"'src\billing\'", r"'src\*\*.c'", r'"src\billing"', r'".\\src\\billing"'],
)
def test_a_path_may_be_typed_as_on_windows(tmp_path, typed):
    settings = load(tmp_path, f"watch = [{typed}]")
    assert list(filter(settings.watches, ["src/billing/a.c", "src/a.c"])) == ["src/billing/a.c"]


def test_a_word_boundary_holds_in_double_quotes_too(tmp_path):
    settings = load(tmp_path, r'fix-pattern = "\bBUG\b"')
    assert [says_fix(message, settings) for message in ("A BUG", "DEBUG")] == [True, False]


def test_a_link_to_a_device_is_refused(tmp_path):
    (tmp_path / ".jitguard.toml").symlink_to("/dev/zero")
    with pytest.raises(JitguardError, match="not a file"):
        load_settings(Folder(tmp_path))


def test_patterns_that_would_backtrack_for_ever_give_an_answer(tmp_path):
    settings = load(tmp_path, f"fix-pattern = '^(a+)+$'\nignore = ['{'*a' * 30}b']")
    assert not says_fix("a" * 200 + "!", settings)
    assert says_fix("aaa", settings)
    assert not settings.ignores("a" * 200)


def test_ignore_agrees_with_git(repo):
    rng = random.Random(0)
    classes = "alnum alpha blank digit graph lower print punct space upper xdigit".split()
    parts = ["*", "?", "a", "[[a]", "[a&&b]", "[!a-f]", r"\[", "[x[:digit:]_]", "[![:upper:]]"]
    parts += [f"[[:{name}:]]" for name in classes]
    names = [f"{first}{second}.py" for first in "aZ7_[&! ~" for second in "afG0-]"]
    for pattern in [f"{part}{rng.choice(parts)}.py" for part in 2 * parts]:
        repo.write({".gitignore": pattern})
        ignored = repo.try_git("check-ignore", "-z", "--stdin", input="\0".join(names)).stdout
        settings = Settings(ignore=(pattern,))
        assert list(filter(settings.ignores, names)) == ignored.split("\0")[:-1], pattern


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        (r"app\.config", "app/.config/a.c"),
        (r"src\@types", "src/@types/a.c"),
        (r"notes\.txt", "notes.txt"),
        (r"pages/\[id\].js", "pages/[id].js"),
        (r"\#notes", "#notes"),
        (r"app\?", "app?"),
    ],
)
def test_a_backslash_before_a_sign_is_a_separator_or_an_escape(tmp_path, typed, path):
    settings = load(tmp_path, f"watch = ['{typed}']")
    assert settings.watches(path) and not settings.watches("app/a")
