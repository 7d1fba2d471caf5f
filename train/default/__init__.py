"""The default model: its data, network and evaluation."""
