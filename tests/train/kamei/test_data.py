from datetime import datetime

import numpy as np
import pytest

from jitguard.errors import JitguardError
from jitguard_train.kamei import data
from tests.kamei_data import rows, text, write_csv, write_zip


def read(path, **options):
    (project,) = data.read_projects([path], **options)
    return project


def arrays(project):
    return [a.tolist() for a in (project.metrics, project.lines, project.bugs, project.times)]


def changed(table, row, **cells):
    for column, cell in cells.items():
        table[row - 1][table[0].index(column)] = cell
    return table


def test_the_complete_archive_reads_at_any_depth_and_so_does_its_folder(tmp_path):
    names = ["bugzilla", "columba", "jdt", "mozilla", "platform", "postgres"]
    files = {f"a/b/jit/input/{name}.csv": text(rows(seed)) for seed, name in enumerate(names)}
    files |= {
        "a/b/jit/ReadMe.txt": "Hello",
        "a/b/jit/output/bugzilla.csv": "auc\n0.7\n",
        "__MACOSX/a/b/jit/input/._jdt.csv": "\0",
    }
    for name, content in files.items():
        write_csv(tmp_path / "folder" / name, [[content]])
    packed = data.read_projects([write_zip(tmp_path / "jit.zip", files)])
    assert [project.name for project in packed] == names
    assert list(map(arrays, packed)) == list(map(arrays, data.read_projects([tmp_path / "folder"])))


@pytest.mark.parametrize("dates", ["%d.%m.%Y %H:%M", "%m/%d/%Y %H:%M", "%Y-%m-%d %H:%M:%S"])
def test_a_file_saved_again_by_a_spreadsheet_is_the_same_data(tmp_path, dates):
    header, *body = rows()
    renamed = [{"nm": "nd", "pd": "age", "npt": "nuc"}.get(name, name).upper() for name in header]
    saved = [[cell.replace(".", ",") for cell in row] for row in reversed(body)]
    for row in saved:
        row[1] = datetime.strptime(row[1], "%Y/%m/%d %H:%M").strftime(dates)
    table = [["\ufeffChanges"], [], renamed[::-1], [""] * 17, *(row[::-1] for row in saved), []]
    again = read(write_csv(tmp_path / "again.CSV", table, ";"), with_times=True)
    assert arrays(again) == arrays(read(write_csv(tmp_path / "a.csv", rows()), with_times=True))


@pytest.mark.parametrize(("lt", "la", "lines", "added"), [("50", "0.1", 20, 10), ("0", "7", 7, 7)])
def test_lines_are_recovered_from_their_shares(tmp_path, lt, la, lines, added):
    table = changed(rows(), 2, ns="99", nf="2", lt=lt, la=la, ld="0.1")
    project = read(write_csv(tmp_path / "a.csv", table))
    row = project.metrics[:, 0].argmax()
    assert (project.lines[row], project.added[row]) == (lines, added)


def test_partial_data_has_churn_and_no_fix(tmp_path):
    header = "month_index,ns,nf,entropy,lt,ndev,pd,npt,exp,sexp,churn,bug".split(",")
    body = [["5", *"111111111", "1.499999325", str(number % 2)] for number in range(20)]
    project = read(write_csv(tmp_path / "mozilla.csv", [header, *body]))
    assert project.partial
    assert set(project.lines) == {3}
    assert np.isnan(project.metrics[:, data.FIX]).all()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (changed(rows(), 1, fix="other"), "row 1: no column 'fix'"),
        (changed(rows(), 1, pd="other"), "row 1: no column 'pd' or 'age'"),
        (changed(rows(), 7, exp="many"), "row 7: exp is 'many', not a number"),
        (changed(rows(), 7, exp="1e40"), "row 7: exp is 1e.40, which is out of range"),
        (changed(rows(), 7, la="-1"), "row 7: la is -1, which is out of range"),
        (changed(rows(), 8, bug="2"), "row 8: bug is 2, not 0 or 1"),
        (changed(rows(), 9, commitdate="soon"), "row 9: commitdate is 'soon'"),
        ([rows()[0], *([r[0], "1/2/2001", *r[2:]] for r in rows()[1:])], "row 2: .*year first"),
        ([rows()[0], *([*r[:-1], "0"] for r in rows()[1:])], "rows 2 to 121: bug is 1 in 0 and"),
    ],
)
def test_a_fault_is_named_with_its_file_and_row(tmp_path, table, message):
    archive = write_zip(tmp_path / "jit.zip", {"input/jdt.csv": text(table)})
    with pytest.raises(JitguardError, match=f"jit.zip: input/jdt.csv, {message}"):
        read(archive, with_times=True)


def test_wrong_archives_are_refused(tmp_path):
    good = write_zip(tmp_path / "good.zip", {"jdt.csv": text(rows())}).read_bytes()
    (tmp_path / "cut.zip").write_bytes(good[:500])
    (tmp_path / "damaged.zip").write_bytes(good[:500] + bytes(50) + good[550:])
    write_zip(tmp_path / "photos.zip", {"cat.jpg": "meow"})
    write_zip(tmp_path / "prices.zip", {"prices.csv": "item,price\ntea,2\n"})
    write_zip(tmp_path / "twice.zip", {"a/jdt.csv": text(rows()), "b/JDT.csv": text(rows())})
    write_zip(tmp_path / "huge.zip", dict.fromkeys(["a.csv", "b.csv"], bytes(33 << 20)))
    for name, message in {
        "cut": "cannot unpack",
        "damaged": "cannot unpack",
        "photos": "holds no CSV file",
        "prices": "has no header row",
        "twice": "a second file for the project jdt",
        "huge": "limit of 64 MiB",
        "absent": "does not exist",
    }.items():
        with pytest.raises(JitguardError, match=message):
            read(tmp_path / f"{name}.zip")
