"""The explorer: a local page on which a shot can be rearranged and scored again."""
