"""What `score` prints, in each format."""
