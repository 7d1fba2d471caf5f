"""Real git repositories to test on, and the real command to run in them."""

import json
import os
import subprocess
import sys
from pathlib import Path

START = 1_600_000_000
DAY = 86_400


def run(command, cwd, env=None, **options):
    environment = os.environ | (env or {})
    options = {"capture_output": True, "text": True, "errors": "replace", "timeout": 300} | options
    words = [str(word) for word in command]
    if not isinstance(options.get("input"), str):
        return subprocess.run(words, cwd=cwd, env=environment, **options)
    # As bytes, because on Windows text would reach git with CRLF.
    options |= {"input": options["input"].encode(), "text": False, "errors": None, "encoding": None}
    result = subprocess.run(words, cwd=cwd, env=environment, **options)
    result.stdout = result.stdout.decode(errors="replace")
    result.stderr = result.stderr.decode(errors="replace")
    return result


GIT = tuple(map(int, run(["git", "version"], ".").stdout.split()[2].split(".")[:2]))


def jitguard(*args, cwd, **options):
    return run([sys.executable, "-P", "-m", "jitguard", *args], cwd, **options)


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.day = 0

    @classmethod
    def create(cls, path, *options):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", *options)
        return repo

    def clone(self, path, *options):
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "-q", *options, self.path.as_uri(), path)
        return Repo(path)

    def try_git(self, *args, env=None, **options):
        date = f"{int(START + self.day * DAY)} +0000"
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        return run(["git", *args], self.path, dates | (env or {}), **options)

    def git(self, *args, **options):
        result = self.try_git(*args, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def write(self, files):
        """`files` maps a path to its text or bytes, or to None to delete it."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def commit(self, files, message="Change", author=None, day=None):
        """Commit on `day`, or a day after the last commit, and return the id."""
        self.day = self.day + 1 if day is None else day
        self.stage(files)
        author_option = ["--author", author] if author else []
        self.git("commit", "-q", "--allow-empty", "-m", message, *author_option)
        return self.git("rev-parse", "HEAD")

    def jitguard(self, *args, **options):
        return jitguard(*args, cwd=self.path, **options)

    def json(self, *args, **options):
        result = self.jitguard(*args, "--format", "json", **options)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)
