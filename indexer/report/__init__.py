"""The HTML report: one self-contained page to read and print."""
