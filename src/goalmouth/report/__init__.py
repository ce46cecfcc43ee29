"""A report in one HTML file that opens offline."""
