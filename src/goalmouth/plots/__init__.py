"""Charts. Each takes a source of shots, or a model, an optional ``theme`` and ``ax``, and returns axes."""

from goalmouth.plots.accuracy import against_provider, calibration, distributions
from goalmouth.plots.card import match_card
from goalmouth.plots.creation import chances_by, key_passes
from goalmouth.plots.finishers import chances, funnel, goal_distribution, ranking
from goalmouth.plots.form import form
from goalmouth.plots.frames import freeze_frame
from goalmouth.plots.match import scorelines, timeline
from goalmouth.plots.players import compare_players, percentiles
from goalmouth.plots.saving import save
from goalmouth.plots.shots import goal_mouth, match_map, shot_map
from goalmouth.plots.sweeps import angle_sweep, distance_sweep, surface
from goalmouth.plots.teams import for_and_against, positions, zones, zones_conceded
from goalmouth.plots.value import momentum, top_actions, value_map

__all__ = [
    "against_provider",
    "angle_sweep",
    "calibration",
    "chances",
    "chances_by",
    "compare_players",
    "distance_sweep",
    "distributions",
    "for_and_against",
    "form",
    "freeze_frame",
    "funnel",
    "goal_distribution",
    "goal_mouth",
    "key_passes",
    "match_card",
    "match_map",
    "momentum",
    "percentiles",
    "positions",
    "ranking",
    "save",
    "scorelines",
    "shot_map",
    "surface",
    "timeline",
    "top_actions",
    "value_map",
    "zones",
    "zones_conceded",
]
