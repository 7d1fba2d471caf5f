"""What `explain` prints, in each format."""
