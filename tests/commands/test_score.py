import csv
import io
import subprocess
import sys

import pytest

from tests.findings.shop import BUGGY, with_fix
from tests.histories import generate, quiet_start
from tests.repos import jitguard, run
from tests.scoring import logic


@pytest.fixture
def commits(repo):
    return [
        repo.commit({"a.c": logic(3)}, "Start"),
        repo.commit({"src/pool.c": logic(150, "pool")}, "Add a pool"),
        repo.commit({"README.md": "words\n"}, "Explain"),
    ]


def ids(document):
    return [change["commit"] for change in document["changes"]]


def test_revisions_ranges_and_sorting(repo, commits):
    first, pool, docs = commits
    assert ids(repo.json("score", "HEAD~")) == [pool]
    assert ids(repo.json("score", "HEAD~2..", "HEAD", first)) == [docs, pool, first]
    assert ids(repo.json("score", "--all", "--sort", "risk")) == [pool, first, docs]
    densities = [
        row["density"] for row in repo.json("score", "--all", "--sort", "density")["changes"]
    ]
    assert densities == sorted(densities, reverse=True)


def test_the_json_is_as_documented(repo, commits):
    document = repo.json("score", "HEAD~")
    [change] = document.pop("changes")
    header = {"schema": 1, "model": "default", "provider": "CPUExecutionProvider"}
    assert document.items() >= (header | {"history": "complete", "skipped": []}).items()
    assert len(change["metrics"]) == 14
    assert change["density"] == change["probability"] / 152
    [hunk] = change["hunks"]
    assert (hunk["path"], hunk["start"], hunk["end"], hunk["share"]) == ("src/pool.c", 1, 152, 1)


def test_the_staged_change_before_a_first_commit(repo):
    repo.stage({"a.c": logic(3)})
    [change] = repo.json("score")["changes"]
    assert (change["commit"], change["metrics"]["fix"], change["metrics"]["la"]) == (None, None, 5)
    [told] = repo.json("score", "-m", "Fix a crash")["changes"]
    assert (told["metrics"]["fix"], told["probability"]) == (True, change["probability"])


def test_the_kamei_model_reads_fix_and_takes_its_mean_when_unknown(repo, commits):
    repo.stage({"a.c": logic(9)})
    messages = [["-m", "Fix a crash"], [], ["-m", "Add a feature"]]
    found = [
        repo.json("score", "--model", "kamei", *m)["changes"][0]["probability"] for m in messages
    ]
    assert min(found[::2]) < found[1] < max(found[::2])


def test_nothing_to_score_is_no_error(repo):
    result = repo.jitguard("score")
    assert (result.returncode, result.stdout, result.stderr) == (
        0,
        "",
        "jitguard: nothing is staged\n",
    )
    assert repo.json("score", "--all")["changes"] == []


def test_squash_is_one_change_from_the_merge_base(repo, commits):
    repo.git("checkout", "-qb", "topic", commits[0])
    repo.commit({"b.c": "1\n2\n"})
    tip = repo.commit({"b.c": "1\n3\n4\n"})
    [change] = repo.json("score", "--squash", "main..topic")["changes"]
    assert (change["commit"], change["subject"]) == (tip, "2 commits: Change; Change")
    assert [change["metrics"][name] for name in ("nf", "la", "ld", "exp")] == [1, 3, 0, 1]


def test_fail_at(repo):
    quiet_start(repo)
    repo.commit({"a.c": logic(3)})
    repo.commit({"README.md": "words\n"})
    assert repo.jitguard("score", "HEAD~", "--fail-at", "elevated").returncode == 1
    assert repo.jitguard("score", "HEAD", "--fail-at", "elevated").returncode == 0


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["nope"], "unknown revision 'nope'"),
        (["HEAD", "src"], "'src' is a path, and no revision: put it last, after --"),
        (["src/../a.c"], "'src/../a.c' is a path, and no revision"),
        (["HEAD~9..HEAD"], "unknown revision 'HEAD~9'"),
        (["--", "--output=written"], "unknown path '--output=written'"),
        (["HEAD", "--", "../elsewhere"], "outside the repository"),
        (["--worktree", "HEAD"], "--worktree takes no revisions"),
        (["--first-parent"], "--first-parent takes a range"),
        (["HEAD:a.c"], "unknown revision"),
        (["^HEAD~", "HEAD"], "unknown revision '^HEAD~'"),
        (["--all", "HEAD"], "--all takes no revisions"),
        (["--squash", "HEAD", "--fail-at", "high"], "write 'HEAD..HEAD' for the work since it"),
        (["--sort", "size"], "'size' is not one of"),
    ],
)
def test_bad_input_is_one_line(repo, commits, args, cause):
    result = repo.jitguard("score", *args)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr
    assert repo.git("status", "--porcelain") == ""


def test_a_branch_may_share_its_name_with_a_folder(repo, commits):
    repo.git("branch", "src")
    assert len(repo.json("score", "src")["changes"]) == 1


@pytest.mark.parametrize(
    ("empty", "advice"),
    [("HEAD..HEAD~", "; the older end comes first, as in HEAD~..HEAD"), ("HEAD..HEAD", "")],
)
def test_an_empty_range_says_if_it_is_reversed(repo, commits, empty, advice):
    result = repo.jitguard("score", empty)
    assert (result.returncode, result.stderr) == (0, f"jitguard: no commits to score{advice}\n")


def test_outside_a_repository(tmp_path):
    result = jitguard("score", cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "not a git repository" in result.stderr


def test_from_a_subfolder_and_a_bare_clone(repo, commits, tmp_path):
    expected = repo.jitguard("score", "--all", "--format", "json").stdout
    for folder in (repo.path / "src", repo.clone(tmp_path / "bare", "--bare").path):
        assert jitguard("score", "--all", "--format", "json", cwd=folder).stdout == expected


def test_a_merge_and_a_missing_object_are_skipped_and_the_rest_goes_on(repo, commits):
    repo.git("checkout", "-qb", "topic", commits[0])
    side = repo.commit({"b.c": "1\n"})
    repo.git("merge", "-q", "--no-edit", "main")
    blob = repo.git("rev-parse", "HEAD:src/pool.c")
    (repo.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    repo.write({"src/pool.c": None})  # or git would read it from there
    document = repo.json("score", "--all")
    assert ids(document) == [side, commits[2], commits[0]]
    assert [skip["reason"] for skip in document["skipped"]] == ["merge", "missing object"]
    assert f"skipped {commits[1][:7]}: missing object" in repo.jitguard("score", "--all").stderr


def test_a_missing_commit_makes_history_partial(repo, commits):
    (repo.path / ".git" / "objects" / commits[0][:2] / commits[0][2:]).unlink()
    document = repo.json("score", "HEAD")
    assert (document["history"], ids(document)) == ("partial", commits[2:])


def test_a_shallow_clone_is_partial(repo, commits, tmp_path):
    clone = repo.clone(tmp_path / "clone", "--depth=2")
    document = clone.json("score", "--all")
    assert (document["history"], ids(document)) == ("partial", commits[2:])
    assert document["skipped"] == [{"commit": commits[1], "reason": "shallow boundary"}]
    for selection in "HEAD~5..HEAD", "HEAD~":
        assert "git fetch --unshallow" in clone.jitguard("score", selection).stderr


def test_a_blobless_clone_fetches_nothing(repo, commits, tmp_path):
    repo.commit({"a.c": logic(4)})
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    objects = clone.git("count-objects", "-v")
    document = clone.json("score", "--all")
    assert (len(document["changes"]), len(document["skipped"])) == (2, 2)
    assert document["history"] == "partial"
    assert clone.git("count-objects", "-v") == objects


def test_the_rank_is_the_share_of_recent_commits_that_score_lower(repo):
    generate(repo, 5, length=220)
    document = repo.json("score", "--all")
    merges = repo.git("rev-list", "--merges", "HEAD")
    changes = [change for change in document["changes"] if change["commit"] not in merges]
    scores = [change["probability"] for change in changes]
    assert document["ranked_among"] == len(scores) >= 50
    for change in changes:
        rank = 100 * sum(score < change["probability"] for score in scores) // len(scores)
        assert change["percentile"] == rank
    assert document["usual_rate"] == pytest.approx(sum(scores) / len(scores))


@pytest.mark.parametrize(
    "settings",
    [
        {"src/.gitattributes": "*.py -diff\n"},
        {".mailmap": ""},
        {".jitguard.toml": 'ignore = ["src"]'},
    ],
)
def test_cached_ranks_follow_the_settings(repo, tmp_path, settings):
    generate(repo, 5, length=220)
    before = repo.json("score", "--all")
    repo.write(settings)
    fresh = repo.json("score", "--all", env={"XDG_CACHE_HOME": str(tmp_path / "fresh")})
    assert before != repo.json("score", "--all") == fresh


@pytest.mark.parametrize("env", [{}, {"COLUMNS": "0"}, {"PYTHONIOENCODING": "ascii"}])
def test_the_table_fits_80_columns_and_keeps_text_as_text(repo, env):
    subject = "[/y] :bug: \x1b[31m\u202e é " + "long " * 40
    quiet_start(repo)
    repo.commit({"app/[slug]/page.c": logic(150)}, subject)
    result = repo.jitguard("score", "HEAD", env=env)
    assert max(map(len, result.stdout.splitlines())) <= 80
    assert r"[/y] :bug: \x1b[31m\u202e" in result.stdout
    assert "app/[slug]/page.c:1" in result.stdout
    assert "LA 152" in result.stdout
    assert "\x1b" not in result.stdout


def test_a_range_shows_metrics_on_request(repo, commits):
    assert "SEXP" not in repo.jitguard("score", "--all").stdout
    assert repo.jitguard("score", "--all", "--metrics").stdout.count("SEXP") == 3


def test_csv_holds_no_formula(repo):
    repo.commit({"a.c": "1\n"}, '=HYPERLINK("x"), y')
    [row] = csv.DictReader(io.StringIO(repo.jitguard("score", "HEAD", "--format", "csv").stdout))
    assert (row["subject"], row["la"], row["fix"]) == ('\'=HYPERLINK("x"), y', "1", "0")


@pytest.mark.parametrize("output", ["table", "json", "csv"])
def test_a_closed_pipe_ends_quietly(repo, commits, output):
    command = [sys.executable, "-m", "jitguard", "score", "--all", "--format", output]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=repo.path, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_closed_pipe_does_not_open_a_gate(repo):
    quiet_start(repo)
    repo.commit({"a.c": logic(3)})
    for _ in range(25):
        repo.commit({})
    command = [sys.executable, "-m", "jitguard", "score", "--all", "--fail-at", "high"]
    with subprocess.Popen(command, cwd=repo.path, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.wait() == 1


def test_a_gate_does_not_pass_what_it_could_not_read(repo, commits, tmp_path):
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    gates = [], ["--fail-at", "high"], ["--fail-on", "watched-path"]
    assert [clone.jitguard("score", "HEAD", *gate).returncode for gate in gates] == [0, 2, 2]


@pytest.mark.parametrize("options", [["--format", "json"], ["--format", "sarif", "--first-parent"]])
def test_several_processes_give_the_answers_of_one(repo, tmp_path, options):
    with_fix(repo)
    repo.commit({"shop.py": BUGGY}, "Simplify")
    for number in range(9):
        repo.commit({f"src/{number % 3}.c": logic(3 + number, f"f{number}")})
    repo.git("checkout", "-qb", "side", "HEAD~2")
    repo.commit({"side.c": logic(30)})
    repo.git("merge", "-q", "--no-edit", "main")
    arguments = ["score", "--all", *options]
    alone = repo.jitguard(*arguments)
    assert "undoes-fix" in alone.stdout
    patched = (
        "import sys, jitguard.assess.parallel as s, jitguard.workers as w, jitguard.__main__ as m;"
        "s.BATCH, s.usable_cores, start = 2, lambda: 3, w.in_worker;"
        "w.in_worker = lambda *job: print('worker', file=sys.stderr) or start(*job); m.main()"
    )
    fresh = dict.fromkeys(
        ["XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(tmp_path / "new")
    )
    for workers in 3, 0:  # what they stored, a second run does not share out again
        shared = run([sys.executable, "-c", patched, *arguments], repo.path, fresh)
        assert shared.stderr.count("worker") == workers
        assert (shared.returncode, shared.stdout) == (0, alone.stdout)
