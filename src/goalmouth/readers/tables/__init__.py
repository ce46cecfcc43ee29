"""Shots saved as a table, in a file or a DataFrame, by any provider or by hand."""
