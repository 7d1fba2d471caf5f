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
