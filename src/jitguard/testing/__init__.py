"""Which tests to run for a change, and how to run them. Nothing here runs one."""
