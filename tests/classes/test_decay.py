import pytest

from tests.classes.java_files import java_class

SIZES = {  # the methods of each class on days 0, 100, 500 and 600
    "old/Settled": (1, 40, 40, 40),
    "app/Fast": (1, 3, 12, 31),
    "app/Slow": (20, 20, 22, 26),
    "app/Trimmed": (9, 9, 5, 2),
    "test/FastTest": (1, 1, 50, 90),
}


@pytest.fixture
def aged(repo):
    for number, day in enumerate((0, 100, 500, 600)):
        files = {
            f"src/{path}.java": java_class(path.partition("/")[2], sizes[number])
            for path, sizes in SIZES.items()
        }
        repo.commit(files, day=day)
    return repo


def test_classes_are_ranked_by_what_they_gained_in_the_last_year(aged):
    fast, slow = aged.json("hotspots", "--classes")["classes"]
    assert (fast["name"], fast["complexity_gained"], fast["complexity"]) == (
        "app.Fast",
        28,
        [3, 12, 31],
    )
    assert fast["summary"] == "grew from 3 to 31 methods in 3 revisions"
    assert (slow["name"], slow["complexity_gained"]) == ("app.Slow", 6)


@pytest.mark.parametrize("output", ["table", "csv", "markdown", "line"])
def test_every_format_has_the_words_and_keeps_to_top(aged, output):
    shown = aged.jitguard("hotspots", "--classes", "--top", "1", "--format", output).stdout
    assert "grew from 3 to 31 methods" in shown and "src/app/Fast.java" in shown
    assert "Slow" not in shown


def test_a_line_has_a_level_that_editors_are_set_up_for(aged):
    shown = aged.jitguard("hotspots", "--classes", "--format", "line").stdout
    assert {line.split(": ")[1] for line in shown.splitlines()} == {"note"}


def test_a_path_narrows_the_list_and_an_empty_one_says_why(aged):
    result = aged.jitguard("hotspots", "--classes", "src/old")
    assert (result.returncode, result.stdout) == (0, "")
    assert "no Java or Python class" in result.stderr


@pytest.mark.parametrize("more", [["src/app/Fast.java:3"], ["--html", "page.html"]])
def test_what_does_not_go_with_classes_is_one_line(aged, more):
    result = aged.jitguard("hotspots", "--classes", *more)
    assert result.returncode == 2 and len(result.stderr.splitlines()) == 1
