"""Readers: the only code that knows providers. Each one ends in a `Dataset`."""
