"""The precisions and float controls under which each function is tried."""

from dataclasses import dataclass

from .formats import HALF, SINGLE, Format


@dataclass(frozen=True)
class Precision:
    name: str
    # Of the values in memory, of the instructions, and of the bounds.
    stored: Format
    declared: Format
    bounded: Format

    @property
    def is_relaxed(self) -> bool:
        return self.declared != self.bounded


@dataclass(frozen=True)
class Controls:
    name: str
    # NaN, infinities and the sign of zero must be kept.
    keeps_specials: bool = False
    # Constants must give the bits that loaded values give.
    is_precise: bool = False


PRECISIONS = (Precision("float", SINGLE, SINGLE, SINGLE),
              Precision("mediump", SINGLE, SINGLE, HALF),
              # Between halves, narrowing saves the optimizer conversions.
              Precision("mediump-narrowed", HALF, SINGLE, HALF),
              Precision("float16_t", HALF, HALF, HALF))

DEFAULT = Controls("none")
NO_CONTRACTION = Controls("NoContraction", is_precise=True)
PRESERVE = Controls("SignedZeroInfNanPreserve", keeps_specials=True)
FLUSH = Controls("DenormFlushToZero")
NEAREST = Controls("RoundingModeRTE")
NO_FAST_MATH = Controls("FPFastMathDefault", keeps_specials=True,
                        is_precise=True)
CONTROLS = (DEFAULT, NO_CONTRACTION, PRESERVE, FLUSH, NEAREST, NO_FAST_MATH)
