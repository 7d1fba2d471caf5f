"""What `hotspots` prints, in each format."""
