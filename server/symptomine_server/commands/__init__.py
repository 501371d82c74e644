"""The commands that are not tools. Each module adds its own to the parser."""
