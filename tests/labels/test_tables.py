import pytest

from jitguard.errors import JitguardError
from jitguard.labels.tables import find_table
from jitguard_train.tables import numbers_in, read_table


def numbers(text):
    table = read_table(text.encode(), "t.csv", ["size", "bug"])
    return {name: list(values) for name, values in numbers_in(table, ["size", "bug"]).items()}


@pytest.mark.parametrize(
    "text",
    [
        "size,bug\n1234.5,1\n0.25,0\n",
        "\ufeffSIZE;Bug\r\n1234,5;1\r\n0,25;0\r\n",
        "bug\tsize\r1\t1234.5\r0\t2.5E-1",
        "sep=;\nSize of each bug;;\n;;\nsize;bug;\n\n1.234,5;TRUE;\n;;\n0,25;FALSE;\n",
        'size, bug\n"1,234.5", 1\nsize, bug\n .25 , 0\n',
        'size,bug,note\n"1\u202f234,5",1,"two\nlines"\n"0,25",0\n',
    ],
)
def test_every_way_to_save_a_table_reads_the_same(text):
    assert numbers(text) == {"size": [1234.5, 0.25], "bug": [1, 0]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\nsize\n1\n", "t.csv, row 2: no column 'bug'"),
        ("size,bug\n1,1\n\nn/a,0\n", "t.csv, row 4: size is 'n/a', not a number"),
        ("size,bug\nnan,1\n", "row 2: size is 'nan'"),
        ("size,bug\n1e999,1\n", "row 2: size is '1e999'"),
        ("size,bug\n1\n", "row 2: bug is ''"),
        ("size;bug\n0,5;1\n0,7;1\n0.25;0\n", "row 4: size is '0.25'"),
        ("size;bug\n1,234;1\n", "row 2: size is '1,234', which reads two ways"),
        ("size,bug\n0,5,1\n", "row 2: more cells"),
        ("size,bug,Size\n1,1,2\n", "row 1: two columns 'size'"),
        ("a,b\n1,2\n", "no header row with any of: size, bug"),
        ("PK\3\4\24\0", "not a text file"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(JitguardError, match=message):
        numbers(text)


def test_a_tracker_export_keeps_its_text():
    export = b'Summary,Issue key,Label,Label\n"Caf\xe9, again",ZK-1,a,b\n'
    table = read_table(export, "jira.csv", ["issue_key", "bug id"])
    assert table.texts(table.require("bug id", "issue_key")) == ["ZK-1"]
    assert table.find("status") is None
    assert find_table(b"ZK-1\nZK-2\n", "keys.txt", ["issue key"]) is None


def test_the_decimal_mark_follows_the_column_and_then_the_file():
    assert numbers("size;bug\n0,5;0.5\n1,234;1.234\n") == {
        "size": [0.5, 1.234],
        "bug": [0.5, 1.234],
    }
    assert numbers("size;bug\n1.234;0,5\n") == {"size": [1234], "bug": [0.5]}
