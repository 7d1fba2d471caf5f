"""The report layer: the only code that knows rich."""
