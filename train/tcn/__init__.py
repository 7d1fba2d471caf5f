"""The TCN of Ardimento et al., over class metrics."""
