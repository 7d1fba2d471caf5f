"""The one kind of error that users see."""


class JitguardError(Exception):
    """Its message is one line that names the cause."""
