"""The 14 metrics straight from their definitions, with no index and no care for speed."""

import math
import posixpath
from functools import cache

DAY = 86_400


def slow_metrics(repo):
    """A function from a commit to its metrics."""

    @cache
    def earlier(commit):
        return set(repo.git("rev-list", "--no-merges", commit).split()) - {commit}

    @cache
    def facts(commit):
        address, time, subject = repo.git("log", "-1", "--format=%aE%n%at%n%s", commit).split("\n")
        fields = iter(repo.git("show", "--numstat", "-z", "-M", "--format=", commit).split("\0"))
        files = []
        for field in filter(None, fields):
            added, deleted, path = field.split("\t")
            old, new = (path, path) if path else (next(fields), next(fields))
            files.append((old, new, int(added), int(deleted)))
        return {"author": address.lower(), "time": int(time), "subject": subject, "files": files}

    def commits_to(path, among):
        found = set()
        for commit in among:
            for old, new, _, _ in facts(commit)["files"]:
                if path in (old, new):
                    found.add(commit)
                if new == path != old:
                    found |= commits_to(old, earlier(commit))
        return found

    def top(path):
        return path.split("/")[0] if "/" in path else ""

    def length(commit, path):
        return len(repo.try_git("show", f"{commit}^:{path}").stdout.splitlines())

    def metrics(commit):
        this, before = facts(commit), earlier(commit)
        files = [file for file in this["files"] if file[1] != "yarn.lock"]
        churn = [added + deleted for _, _, added, deleted in files]
        pasts = [commits_to(old, before) | commits_to(new, before) for old, new, _, _ in files]
        idle = [
            max(0, this["time"] - max(facts(c)["time"] for c in past)) for past in pasts if past
        ]
        own = [facts(c) for c in before if facts(c)["author"] == this["author"]]
        tops = {top(new) for _, new, _, _ in files}
        return {
            "ns": len(tops),
            "nd": len({posixpath.dirname(new) for _, new, _, _ in files}),
            "nf": len(files),
            "entropy": -sum(n / sum(churn) * math.log2(n / sum(churn)) for n in churn if n),
            "la": sum(file[2] for file in files),
            "ld": sum(file[3] for file in files),
            "lt": sum(length(commit, old) for old, _, _, _ in files),
            "fix": this["subject"].startswith("Fix"),
            "ndev": len({facts(c)["author"] for c in set().union(*pasts)}),
            "age": sum(idle) / len(idle) / DAY if idle else 0,
            "nuc": len(set().union(*pasts)),
            "exp": len(own),
            "rexp": sum(1 / (1 + max(0, this["time"] - c["time"]) // (365.25 * DAY)) for c in own),
            "sexp": sum(any(top(p) in tops for f in c["files"] for p in f[:2]) for c in own),
        }

    return metrics
