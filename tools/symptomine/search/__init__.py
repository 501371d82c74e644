"""From a question to sentences: by words and synonyms, or by meaning."""
