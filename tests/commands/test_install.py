import pytest

from tests.repos import run


def hooks(repo):
    return sorted(path.name for path in (repo.path / ".git" / "hooks").glob("*") if not path.suffix)


def test_install_twice_and_uninstall(repo):
    assert repo.jitguard("install").returncode == 0
    assert hooks(repo) == ["pre-commit"]
    assert repo.jitguard("install", "--hook", "both").returncode == 0
    assert hooks(repo) == ["pre-commit", "pre-push"]
    assert repo.jitguard("uninstall").returncode == 0
    assert hooks(repo) == []


def test_another_tools_hook_is_never_touched(repo):
    repo.write({".git/hooks/pre-push": "#!/bin/sh\nlint\n"})
    result = repo.jitguard("install", "--hook", "both")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "hook pre-push" in result.stderr
    repo.jitguard("uninstall")
    assert hooks(repo) == ["pre-push"]
    assert (repo.path / ".git/hooks/pre-push").read_text() == "#!/bin/sh\nlint\n"


@pytest.mark.parametrize("stage", ["pre-commit", "pre-push"])
def test_the_suggested_line_runs_and_leaves_the_other_hook_working(repo, stage):
    first = repo.commit({"a.c": "1\n"})
    repo.stage({"README.md": "words\n"})
    script = repo.path / ".git" / "hooks" / stage
    script.write_text("#!/bin/sh\n")
    line = repo.jitguard("install", "--hook", stage).stderr.partition("first line: ")[2]
    script.write_text(f"#!/bin/sh\n{line}echo theirs $(cat)\nfalse\n")
    refs = f"refs/heads/main {first} refs/heads/main {'0' * 40}" * (stage == "pre-push")
    result = run(["sh", script], repo.path, input=refs)
    assert result.returncode == 1
    assert result.stdout.startswith("jitguard: low risk")
    assert result.stdout.endswith(f"theirs {refs}".strip() + "\n")


def test_lines_that_a_user_added_are_never_lost(repo):
    repo.jitguard("install")
    script = repo.path / ".git/hooks/pre-commit"
    script.write_text(edited := script.read_text() + "lint\n")
    repo.jitguard("install")
    repo.jitguard("uninstall")
    assert script.read_text() == edited


def test_hooks_go_where_git_looks_for_them(repo):
    repo.git("config", "core.hooksPath", "my hooks")
    assert "core.hooksPath is set" in repo.jitguard("install").stderr
    repo.write({"README.md": "words\n"})
    repo.git("add", "README.md")
    assert "low risk" in repo.try_git("commit", "-qm", "Start").stderr


def test_install_reads_the_history(repo, home):
    repo.commit({"a.c": "1\n"})
    repo.jitguard("install")
    assert list((home / "cache").rglob("index-*"))
