"""The issues in a CSV export from Jira, Bugzilla, Azure Boards, GitLab, Linear or their like."""

import re
from collections.abc import Iterator

from jitguard.errors import JitguardError
from jitguard.labels.issues import OTHER_WORK, Issue, id_in
from jitguard.labels.tables import Table, column_key

# Of each kind, the first that the table has counts.
_COMMIT = ("commit id", "commit", "fix hash", "hash", "sha")
_ID = (*_COMMIT, "issue key", "key", "bug id", "number", "iid", "issue id", "work item id", "id")
_TYPE = ("issue type", "work item type", "work type", "bug type", "type", "tracker", "kind")
_LABELS = ("labels", "label", "tags")
_STATUS = ("status category", "status", "bug status", "issue status", "state", "issue state")
_RESOLUTION = ("resolution", "state reason")
_SEVERITY = ("severity", "bug severity", "sev")
_REMARKS = ("resolved reason", "reason", "status")  # all of these count
_IRRELEVANT = (
    "title summary subject name description url link project product component components team "
    "milestone priority assignee assignedto reporter author creator created createdat updated "
    "updatedat changed"
).split()

KNOWN_COLUMNS = _ID + _TYPE + _STATUS + _RESOLUTION


def issues_in_table(table: Table) -> Iterator[Issue]:
    def cells(column: str | None) -> list[str] | list[None]:
        return table.texts(column) if column else [None] * len(table.rows)

    id_column = table.require(*_ID)
    types = cells(table.find(*_TYPE))
    # Labels say what an issue is in GitLab and Linear, but not in Jira or Bugzilla.
    labels = cells(None if id_column in ("issue key", "bug id") else table.find(*_LABELS))
    statuses = _statuses(table)
    resolutions, severities = cells(table.find(*_RESOLUTION)), cells(table.find(*_SEVERITY))
    if id_column not in _COMMIT:  # whoever names a commit knows that it is a fix
        if not any(cell is not None for cell in (*statuses, *resolutions)):
            _refuse_unknown_states(table)
        if not any(cell is not None for cell in (*types, *labels)):
            _refuse_unknown_types(table)
    remarks = [table.texts(column) for column in _REMARKS if table.find(column)]
    for index, cell in enumerate(table.texts(id_column)):
        if found := id_in(cell):
            yield Issue(
                found,
                types[index],
                _split(labels[index]),
                statuses[index],
                resolutions[index],
                severities[index],
                tuple(column[index] for column in remarks),
            )
        elif cell and sum(bool(other.strip()) for other in table.rows[index]) > 1:  # not a footer
            raise table.error(index, f"{id_column} is {cell[:40]!r}, not a hash, key or number")


def _refuse_unknown_states(table: Table) -> None:
    """Without states every entry counts as fixed, so no column may be left that could hold them."""
    if unknown := _unknown_columns(table):
        raise JitguardError(
            f"{table.name} has no column 'Status', so open bugs would count as fixed: give that "
            f"name to the column of states, or if all are fixed, remove {repr(unknown)[1:-1]:.200}"
        )


def _refuse_unknown_types(table: Table) -> None:
    """Cells never decide what a column is, but bugs beside tasks are reason to ask."""
    for column in _unknown_columns(table):
        names = {column_key(cell[:40]) for cell in set(table.texts(column))}
        if "bug" in names and not OTHER_WORK.isdisjoint(names):
            raise JitguardError(
                f"{table.name} has no column 'Type', so tasks would count as bugs: "
                f"give that name to {column[:40]!r} if it holds the types, or else remove it"
            )


def _unknown_columns(table: Table) -> list[str]:
    known = set(map(column_key, (*KNOWN_COLUMNS, *_LABELS, *_SEVERITY, *_REMARKS, *_IRRELEVANT)))
    return [name for name in table.header if name and name not in known and any(table.texts(name))]


def _statuses(table: Table) -> list[str] | list[None]:
    if table.find("completed") and table.find("canceled"):  # Linear's dates, whatever the status
        dates = zip(table.texts("completed"), table.texts("canceled"), strict=True)
        named = table.texts("status") if table.find("status") else [""] * len(table.rows)
        return [
            "Canceled" if canceled else "Completed" if completed else status
            for (completed, canceled), status in zip(dates, named, strict=True)
        ]
    columns = [table.texts(column) for column in _STATUS if table.find(column)]
    if not columns:
        return [None] * len(table.rows)
    return [next(filter(None, row), "") for row in zip(*columns, strict=True)]


def _split(labels: str | None) -> tuple[str, ...] | None:
    return None if labels is None else tuple(re.split(r"[,;|\t] *", labels[:2000]))
