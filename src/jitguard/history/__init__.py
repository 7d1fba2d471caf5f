"""What came before a change."""
