"""The tools. Each file declares one: its arguments, its result and its function."""
