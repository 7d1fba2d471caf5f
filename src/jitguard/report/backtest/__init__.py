"""What `backtest` prints, in each format."""
