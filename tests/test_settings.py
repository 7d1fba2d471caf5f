import pytest

from jitguard.errors import JitguardError
from jitguard.settings import Settings, load_settings


def load(folder, content):
    (folder / ".jitguard.toml").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    return load_settings(folder)


def test_none_is_required(tmp_path):
    assert load_settings(tmp_path) == Settings()


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    content = '\ufefffail-at = "High"\r\nignore = ["docs/"]\r\n'
    assert load(tmp_path, content) == Settings(fail_at="high", ignore=("docs/",))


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
    ],
    ids=range(9),
)
def test_a_mistake_is_named(tmp_path, content, cause):
    with pytest.raises(JitguardError, match=cause):
        load(tmp_path, content)


def test_a_link_to_a_device_is_refused(tmp_path):
    (tmp_path / ".jitguard.toml").symlink_to("/dev/zero")
    with pytest.raises(JitguardError, match="not a file"):
        load_settings(tmp_path)


def test_patterns_that_would_backtrack_for_ever_give_an_answer(tmp_path):
    settings = load(tmp_path, f"fix-pattern = '^(a+)+$'\nignore = ['{'*a' * 30}b']")
    assert not settings.is_fix("a" * 200 + "!")
    assert settings.is_fix("aaa")
    assert not settings.ignores("a" * 200)
