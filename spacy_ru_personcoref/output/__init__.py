"""Output formats: resolved text, the HTML report, tables, CSV, CoNLL-U and GraphML."""
