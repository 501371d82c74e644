"""Findings that a text gives as numbers: "platelets were 20,000/µL"."""
