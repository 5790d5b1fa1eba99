"""Every standard function by name."""

from warsheet.recalc.standard import (  # noqa: F401 (each registers its functions)
    arrays,
    borrowed,
    chances,
    criteria,
    dates,
    formats,
    logic,
    lookup,
    maths,
    numerals,
    places,
    splitting,
    text,
    totals,
)
from warsheet.recalc.standard.registry import STANDARD

find_standard = STANDARD.get
