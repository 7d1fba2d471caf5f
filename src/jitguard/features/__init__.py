"""What a model is told about a change."""
