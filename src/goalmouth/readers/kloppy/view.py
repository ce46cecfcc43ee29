"""kloppy's coordinates, in whatever system and orientation, as a shooter sees them in metres."""

from dataclasses import dataclass
from typing import Any

from kloppy.domain import AttackingDirection, Ground, VerticalOrientation
from kloppy.exceptions import MissingDimensionError, OrientationError

from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH
from goalmouth.errors import ReadError


@dataclass(frozen=True)
class View:
    metadata: Any
    shot: Any
    oriented: bool = True  # false if the metadata is wrong about who attacks which goal

    def place(self, prefix: str, event: Any, point: Any) -> dict[str, float]:
        """The columns ``{prefix}x`` and ``{prefix}y`` for a point of the shot, or of an event before it."""
        if point is None or point.x is None or point.y is None:
            return {}
        x, y = self._metres(point)
        if not self._attacks_right(event):
            x, y = PITCH_LENGTH - x, PITCH_WIDTH - y
        return {f"{prefix}x": round(x, 6), f"{prefix}y": round(y, 6)}

    def _metres(self, point: Any) -> tuple[float, float]:
        try:
            metric = self.metadata.pitch_dimensions.to_metric_base(point, PITCH_LENGTH, PITCH_WIDTH)
        except MissingDimensionError as error:
            raise ReadError(
                "The kloppy dataset does not know the size of its pitch. Load it with coordinates='kloppy'."
            ) from error
        downwards = self.metadata.coordinate_system.vertical_orientation == VerticalOrientation.TOP_TO_BOTTOM
        return metric.x, PITCH_WIDTH - metric.y if downwards else metric.y

    def _attacks_right(self, event: Any) -> bool:
        """Whether the shooter's team attacks high x in the coordinates of this event."""
        try:
            home = AttackingDirection.from_orientation(
                self.metadata.orientation, event.period, event.ball_owning_team, event.team
            )
        except OrientationError:
            home = AttackingDirection.NOT_SET
        if home == AttackingDirection.NOT_SET or not self.oriented:
            # As in a shoot-out, nothing says which goal is attacked, so it is the nearer one.
            return self._metres(self.shot.coordinates)[0] >= PITCH_LENGTH / 2
        return bool((home == AttackingDirection.LTR) == (self.shot.team.ground == Ground.HOME))


def is_oriented(dataset: Any) -> bool:
    """Whether the stated orientation can be right: few shots come from a team's own half."""
    shots = (each for each in dataset.events if each.event_type.name == "SHOT")
    places = [View(dataset.metadata, shot).place("", shot, shot.coordinates) for shot in shots]
    own_half = sum(place["x"] < PITCH_LENGTH / 2 for place in places if place)
    return own_half <= max(2, len(places) / 4)
