"""The docs' own blocks, and each hook manager set up as they say."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from tests.repos import run

PROJECT = Path(__file__).parents[1]
LFS = 'git lfs pre-push "$@"\n'


def blocks(page, language):
    text = (PROJECT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


PRE_COMMIT, PRE_PUSH, _, WRAPPER = blocks("hooks.md", "sh")
PRE_COMMIT_CONFIG, LEFTHOOK_CONFIG = blocks("hooks.md", "yaml")
LINES = {"pre-commit": PRE_COMMIT, "pre-push": PRE_PUSH}


def need(tool):
    return shutil.which(tool) or pytest.skip(f"{tool} is not installed")


def call(repo, tool, *args):
    result = run([need(tool), *args], repo.path)
    assert result.returncode == 0, result.stdout + result.stderr


def write_program(repo, name, text):
    path = repo.path / name
    path.write_text(text, newline="\n")
    path.chmod(0o755)


def hooks_folder(repo):
    return Path(repo.git("rev-parse", "--git-path", "hooks"))


def native(repo):
    """LFS has the pre-push hook, so that one takes the line that `install` prints."""
    call(repo, "git-lfs", "update")
    assert repo.jitguard("install").returncode == 0
    line = repo.jitguard("install", "--hook", "pre-push").stderr.partition("first line: ")[2]
    hook = repo.path / hooks_folder(repo) / "pre-push"
    write_program(repo, hook, hook.read_text().replace("\n", f"\n{line}", 1))


def husky(repo, pre_push=PRE_PUSH + LFS):
    call(repo, "husky")
    repo.write({".husky/pre-commit": f"cd web\n{PRE_COMMIT}true\n"})
    repo.write({".husky/pre-push": f"cd web\n{pre_push}"})


def husky_with_lfs_first(repo):
    copy, score = PRE_PUSH.splitlines(keepends=True)
    husky(repo, copy + LFS + score)


def lefthook(repo, **changes):
    config = yaml.safe_load(LEFTHOOK_CONFIG) | changes
    reader = {"runner": "sh", "use_stdin": True}
    for name in ("before.sh", "later.sh"):  # they run in the order of their names
        config["pre-push"]["scripts"][name] = reader
        repo.write({f".lefthook/pre-push/{name}": "grep -q refs/heads/\n"})
    repo.write({"lefthook.yml": yaml.safe_dump(config)})
    for stage, lines in LINES.items():
        write_program(repo, _made(repo, f".lefthook/{stage}") / "jitguard.sh", lines)
    call(repo, "lefthook", "install")


def lefthook_with_root(repo):
    command = {"root": "web/", "run": PRE_COMMIT}
    lefthook(repo, **{"pre-commit": {"commands": {"jitguard": command}}})


def simple_git_hooks(repo):
    package = json.loads(*blocks("hooks.md", "json"))
    package["simple-git-hooks"]["pre-push"] += f"; {LFS}"
    repo.write({"package.json": json.dumps(package)})
    call(repo, "simple-git-hooks")


def another_language(repo):
    own = {
        "pre-commit": "#!/usr/bin/env python\n",
        "pre-push": "#!/usr/bin/env python\nimport subprocess, sys\n"
        "sys.exit(subprocess.call(['git', 'lfs', 'pre-push', *sys.argv[1:]]))\n",
    }
    for stage, lines in LINES.items():
        write_program(repo, hooks_folder(repo) / f"{stage}.own", own[stage])
        script = WRAPPER.replace("# jitguard's lines go here\n", lines)
        write_program(repo, hooks_folder(repo) / stage, script)


def pre_commit(repo, tool="pre-commit", folder="."):
    """The published hooks, but with the jitguard that is installed, so that nothing is fetched."""
    config = yaml.safe_load(PRE_COMMIT_CONFIG)
    published = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    by_id = {hook["id"]: hook | {"language": "system"} for hook in published}
    hooks = [by_id[hook["id"]] for hook in config["repos"][0]["hooks"]]
    repo.write({".pre-commit-config.yaml": yaml.safe_dump(config | {"repos": []})})
    config["repos"] = [{"repo": "local", "hooks": hooks}]
    repo.write({f"{folder}/.pre-commit-config.yaml": yaml.safe_dump(config)})
    call(repo, "git-lfs", "update")
    call(repo, tool, "install")


def prek(repo):
    pre_commit(repo, "prek")


def prek_workspace(repo):
    pre_commit(repo, "prek", "web")


def _made(repo, folder):
    (repo.path / folder).mkdir(parents=True, exist_ok=True)
    return repo.path / folder
