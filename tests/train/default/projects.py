"""A history with a rule of its own: whatever is written in `haunted/` gets fixed later."""

import random

from tests.repos import DAY, START


def haunted_history(repo, commits=420):
    rng, script = random.Random(0), []

    def commit(day, message, path, text):
        script.append(
            f"commit refs/heads/main\ncommitter Ada <ada@x.org> {START + day * DAY} +0000\n"
            f"data {len(message)}\n{message}\nM 644 inline {path}\ndata {len(text)}\n{text}\n"
        )

    for number in range(commits):
        haunted = number % 3 == 0
        path = f"{'haunted' if haunted else 'calm'}/part{number}.c"
        # The haunted files are the smaller ones, so that size misleads.
        lines = [f"run{number}(step{n});\n" for n in range(rng.randint(3, 6 if haunted else 9))]
        commit(4 * number, "Add a part", path, "".join(lines))
        if haunted:
            commit(4 * number + 2, "Fix a crash", path, "".join([f"safe{number}();\n", *lines[1:]]))
    repo.git("fast-import", "--quiet", input="".join(script))
    repo.git("reset", "-q", "--hard")
