"""Class metrics and their history, for `--classes`."""
