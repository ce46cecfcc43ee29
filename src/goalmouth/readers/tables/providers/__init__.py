"""A module per provider, each declaring a `Layout`."""
