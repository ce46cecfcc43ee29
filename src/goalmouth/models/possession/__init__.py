"""Possession value: the chances of scoring and conceding after any action."""
