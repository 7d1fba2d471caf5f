"""Results as text. A command with several formats has a folder.

`plain`, `terminal`, `markdown`, `spreadsheet` and `pages` each keep repository text harmless in one
medium.
"""
