"""Concepts, their names and their hierarchy, merged from HPO, Mondo and MeSH."""
