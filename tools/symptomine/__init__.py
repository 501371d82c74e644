"""Mine the medical literature for what diseases look like."""
