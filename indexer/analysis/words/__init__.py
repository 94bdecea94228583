"""Words: their language, stems, types and search terms."""
