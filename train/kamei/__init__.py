"""The NNR of Qiao and Wang, on the data of Kamei et al."""
