"""Measurements of accuracy and speed. docs/accuracy.md gives the commands and the figures."""
