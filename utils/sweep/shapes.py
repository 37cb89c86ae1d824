"""The types of operands and results, and how they lie in a buffer's words."""

import enum
from dataclasses import dataclass
from typing import Sequence

from .formats import HALF, Format


class Element(enum.Enum):
    # A float of the precision under test, in a word of its own.
    REAL = enum.auto()
    # The components of the rest share one word.
    SIGNED = enum.auto()
    UNSIGNED = enum.auto()
    HALF = enum.auto()


@dataclass(frozen=True)
class Shape:
    rows: int = 1
    columns: int = 1
    element: Element = Element.REAL

    @property
    def is_real(self) -> bool:
        return self.element == Element.REAL

    @property
    def components(self) -> int:
        return self.rows * self.columns

    @property
    def words(self) -> int:
        return self.components if self.is_real else 1

    def get_format(self, real: Format) -> Format | None:
        """None for integers."""
        return {Element.REAL: real, Element.HALF: HALF}.get(self.element)

    def encode(self, values: Sequence[float], real: Format) -> list[int]:
        if self.is_real:
            return [real.encode(value) for value in values]
        width = 32 // self.rows
        fields = (HALF.encode(value) if self.element == Element.HALF
                  else int(value) % (1 << width) for value in values)
        return [sum(field << width * i for i, field in enumerate(fields))]

    def decode(self, words: Sequence[int], real: Format) -> list[float]:
        if self.is_real:
            return [real.decode(word) for word in words]
        width = 32 // self.rows
        fields = [words[0] >> at & (1 << width) - 1
                  for at in range(0, 32, width)]
        if self.element == Element.HALF:
            return [HALF.decode(field) for field in fields]
        sign = (self.element == Element.SIGNED) << width - 1
        return [(field ^ sign) - sign for field in fields]


def encode(shapes: Sequence[Shape], values: Sequence[float],
           real: Format) -> list[int]:
    words: list[int] = []
    for shape in shapes:
        words += shape.encode(values[:shape.components], real)
        values = values[shape.components:]
    return words


def decode(shapes: Sequence[Shape], words: Sequence[int],
           real: Format) -> list[float]:
    values: list[float] = []
    for shape in shapes:
        values += shape.decode(words[:shape.words], real)
        words = words[shape.words:]
    return values


SCALAR = Shape()
INTEGER = Shape(element=Element.SIGNED)
