"""Reads a table of costs or advice: the role of each column, and which rows are rounds."""
