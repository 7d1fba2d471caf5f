"""Random histories with merges, renames, deletions, several roots and clocks that run backwards."""

import random

from jitguard.assess.levels import FEWEST
from tests.repos import DAY, START

AUTHORS = [
    "Ada <ada@x.org>",
    "Ada L <ADA@x.org>",
    "Bo <bo@x.org>",
    "Bo <old@x.org>",
    "Cy <cy@y.org>",
]
MAILMAP = "Bo <bo@x.org> <old@x.org>\n"
PATHS = ["a.py", "b.c", "src/c.py", "src/d e.c", "src/x/f.go", "lib/g.js", "lib/é.rs", "yarn.lock"]


def generate(repo, seed, length=25):
    """Fill `repo`, check out its newest commit, and return all the commits, oldest first."""
    rng = random.Random(seed)
    trees, script = [], []
    for number in range(length):
        recent = range(max(0, number - 5), number)
        count = min(len(recent), rng.choices([0, 1, 2, 3], [length < 50, 20, 7, 1])[0])
        parents = rng.sample(recent, count)
        tree = {path: lines for parent in parents[::-1] for path, lines in trees[parent].items()}
        for _ in range(rng.choice([0, 1, 1, 2, 3]) if count == 1 else 2 - min(2, count)):
            _edit(tree, rng)
        trees.append(tree)
        time = START + (number * 60 + rng.randint(-200, 200)) * DAY + rng.randrange(DAY)
        message = rng.choice(["Fix a crash", "Add a feature"])
        script += [
            f"commit refs/heads/b{number}\nmark :{number + 1}",
            f"author {rng.choice(AUTHORS)} {time} +0000\ncommitter C <c@x.org> {time} +0000",
            _data(f"{message} {number}"),
            *(f"{'merge' if n else 'from'} :{parent + 1}" for n, parent in enumerate(parents)),
            "deleteall",
            *(f"M 644 inline {path}\n{_data(''.join(lines))}" for path, lines in tree.items()),
        ]
    repo.git("fast-import", "--quiet", input="\n".join(script) + "\n", encoding="utf-8")
    repo.git("checkout", "-q", f"b{length - 1}")
    repo.write({".mailmap": MAILMAP})
    return repo.git("rev-parse", *(f"b{number}" for number in range(length))).split()


def quiet_start(repo):
    """Enough trivial commits to rank among, so that any real logic after them ranks high."""
    script = [
        f"commit refs/heads/main\ncommitter Eve <eve@x.org> {START} +0000\n{_data('Tune')}\n"
        f"M 644 inline limit.py\n{_data(f'LIMIT = {number}')}\n"
        for number in range(FEWEST + 5)
    ]
    repo.git("fast-import", "--quiet", input="".join(script))
    repo.git("reset", "-q", "--hard")


def _edit(tree, rng):
    def line():
        return f"if (v{rng.randrange(10**6)}) call({rng.randrange(10**6)});\n"

    path, free = rng.choice(PATHS), [path for path in PATHS if path not in tree]
    action = rng.choice(["edit", "edit", "edit", "rename", "rename", "delete"])
    if path not in tree:
        tree[path] = [line() for _ in range(rng.randint(6, 12))]
    elif action == "delete":
        del tree[path]
    elif action == "rename" and free:
        tree[rng.choice(free)] = tree.pop(path) + [line()] * rng.randint(0, 1)
    else:
        at = rng.randrange(len(tree[path]) + 1)
        added = [line() for _ in range(rng.randint(0, 3))]
        tree[path] = tree[path][:at] + added + tree[path][at + rng.randint(0, 1) :]


def _data(text):
    return f"data {len(text.encode())}\n{text}"
