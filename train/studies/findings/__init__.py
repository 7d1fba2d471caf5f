"""The studies of findings and stakes in docs/accuracy.md."""
