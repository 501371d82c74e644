"""Frequencies of findings, read from the tables of a full text."""
