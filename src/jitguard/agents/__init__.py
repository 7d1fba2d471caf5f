"""Hooks inside a coding agent, which tell it what its own edits lose or put at stake."""
