"""Open a file as segments of text that can be edited, and write it again in its own format."""
