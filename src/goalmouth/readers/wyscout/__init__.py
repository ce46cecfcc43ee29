"""Wyscout v2 events, as in the public set of Pappalardo et al. (2019)."""
