"""The command layer: the only code that knows click."""
