"""The risk of each changed class, from how its metrics moved over its revisions."""
