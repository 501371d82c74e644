"""PDFs: from words with positions to a paper with a title, a DOI, a year and paragraphs."""
