"""Work that is saved for later: on disk, and in memory. No answer depends on any of it."""
