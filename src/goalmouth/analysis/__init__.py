"""Verdicts on players, matches and seasons. Everything here needs an ``xg`` column and knows no model."""
