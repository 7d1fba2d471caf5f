"""Which fixes stand in which lines, and which of them a change rewrites. It needs no model."""
