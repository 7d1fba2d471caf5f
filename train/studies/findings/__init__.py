"""The studies of findings and stakes in docs/methods/accuracy.md."""
