"""The coordinate systems that a table may use, and how `--pitch` names them."""

import re
from dataclasses import dataclass, replace

from goalmouth.data import pitch
from goalmouth.data.pitch import CENTRE_Y, PITCH_LENGTH, Numbers, Pitch
from goalmouth.errors import ReadError
from goalmouth.readers.opta import vocabulary as opta
from goalmouth.readers.tables.headers import LENGTHS


def _stretched(length: float, width: float, markings: Pitch = pitch.METRES) -> Pitch:
    """A pitch's markings, stretched evenly to another size."""
    along, across = markings.along, markings.across
    return Pitch(
        tuple(x * length / max(along) for x in along), tuple(y * width / max(across) for y in across)
    )


SYSTEMS = {
    "statsbomb": pitch.STATSBOMB,
    "opta": pitch.OPTA,
    "wyscout": pitch.WYSCOUT,
    "metres": pitch.METRES,
    "understat": pitch.UNDERSTAT,
    "fotmob": pitch.METRES,
    "sofascore": Pitch(pitch.OPTA.along[::-1], pitch.OPTA.across[::-1]),
    "percent": _stretched(100, 100),
    "fraction": _stretched(1, 1),
    "opta-120x80": _stretched(120, 80, pitch.OPTA),
}
_ALIASES = {"meters": "metres", "120x80": "statsbomb", "100x100": "percent", "1x1": "fraction"}
_SIZE = re.compile(r"(\d+\.?\d*)x(\d+\.?\d*)([a-z]*)")
_TWISTS = ("swapped", "both-ends", "flip-x", "flip-y", "centred", "centred-y", "half")
FORCE = "force"
_HEIGHT_UNITS = {pitch.STATSBOMB: pitch.YARD} | dict.fromkeys(
    (pitch.OPTA, SYSTEMS["sofascore"]), opta.HEIGHT_UNIT
)

Span = tuple[float, float]


@dataclass(frozen=True)
class System:
    """A pitch's markings, the span of each axis, and how a table's axes are turned from them."""

    pitch: Pitch
    base: str
    along: Span
    across: Span
    twists: frozenset[str] = frozenset()
    height_unit: float = 1.0

    @classmethod
    def of(cls, markings: Pitch, base: str) -> "System":
        along, across = ((min(marks), max(marks)) for marks in (markings.along, markings.across))
        return cls(markings, base, along, across, height_unit=_HEIGHT_UNITS.get(markings, 1.0))

    @classmethod
    def of_size(cls, length: float, width: float, unit: float, base: str) -> "System":
        """Real distances from the attacked goal are kept, whatever the size of the pitch."""
        along = tuple(length - (PITCH_LENGTH - x) / unit for x in pitch.METRES.along)
        across = tuple(width / 2 + (y - CENTRE_Y) / unit for y in pitch.METRES.across)
        return cls(Pitch(along, across), base, (0, length), (0, width), height_unit=unit)

    @classmethod
    def named(cls, text: str, usual: "System | None" = None) -> "System":
        """From the text of ``--pitch``: a system or size, then any twists, with commas between."""
        words = re.sub(r"\s", "", text.lower()).replace("_", "-").replace("\u00d7", "x").split(",")
        twists = [word for word in words if word in (*_TWISTS, FORCE)]
        name = ",".join(word for word in words if word not in twists)
        name = _ALIASES.get(name, name)
        if system := cls.of(SYSTEMS[name], name) if name in SYSTEMS else None if name else usual:
            return system.turned(*twists)
        if (size := _SIZE.fullmatch(name)) and (unit := LENGTHS.get(size[3] or "m")):
            length, width = float(size[1]), float(size[2])
            if 41 <= width * unit < length * unit <= 130:
                return cls.of_size(length, width, unit, name).turned(*twists)
            if not size[3] and length > 150 and length > width > 0:
                return cls.of(_stretched(length, width), name).turned(*twists)
        raise ReadError(
            f"--pitch {text}: give one of {', '.join(SYSTEMS)}, or the size of a full pitch, "
            f"like 110x70, 115x74yd or, in pixels, 1050x680. After a comma, add any of {', '.join(_TWISTS)}."
        )

    @property
    def name(self) -> str:
        return ",".join([self.base, *(twist for twist in _TWISTS if twist in self.twists)])

    def turned(self, *twists: str) -> "System":
        """With each twist added, or taken away if it was there."""
        return replace(self, twists=self.twists ^ set(twists))

    def upright(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """A table's positions along and across the pitch, still in its own units."""
        if "swapped" in self.twists:
            x, y = y, x
        if "half" in self.twists:
            # A grid of 0 to 100 is spread over the half that is shown, while a metre is still a metre.
            x = x / 2 if self.along == self.across else x
            x = x if "flip-x" in self.twists else x + sum(self.along) / 2
        if "centred" in self.twists:
            x = x + sum(self.along) / 2
        if self.twists & {"centred", "centred-y"}:
            y = y + sum(self.across) / 2
        return (
            sum(self.along) - x if "flip-x" in self.twists else x,
            sum(self.across) - y if "flip-y" in self.twists else y,
        )

    def in_metres(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """Positions at the attacked end. With ``both-ends``, `other_end` converts the rest."""
        x, y = self.upright(x, y)
        return self.pitch.x_to_metres(x), self.pitch.y_to_metres(y)

    @property
    def other_end(self) -> "System":
        return self.turned("flip-x", "flip-y")
