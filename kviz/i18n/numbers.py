"""How a number is written, on screen and on paper."""

import math
from functools import lru_cache

EXACT_DECIMALS = 6
ROUNDED_DECIMALS = 3
SIX_FIGURES_FROM, BRIEF_COST_FROM = 1e4, 1e6
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# A step repeats most numbers of the one before. This holds those of a full hall.
REMEMBERED_NUMBERS = 2**15


@lru_cache(maxsize=REMEMBERED_NUMBERS)
def format_number(value: float) -> str:
    """Write short decimals in full; round the rest to three decimals, or two from 1000 up."""
    size = abs(value)
    if size == 0:
        return "0"
    if not 1e-6 <= size < 1e15:
        text = f"{value:.4g}"
    elif size >= 1000:
        text = f"{value:.2f}".rstrip("0").rstrip(".")
    else:
        is_short = math.isclose(value, round(value, EXACT_DECIMALS), rel_tol=1e-14)
        rounded = max(ROUNDED_DECIMALS, 2 - math.floor(math.log10(size)))
        decimals = EXACT_DECIMALS if is_short else rounded
        text = f"{value:.{decimals}f}".rstrip("0").rstrip(".")
    return text.replace("-", "−", 1) if value < 0 else text


def format_cost(value: float) -> str:
    """A run's cost, in few digits. Coordinates and sums that are to be checked keep all theirs."""
    if value >= BRIEF_COST_FROM:
        figures, power = f"{value:.3e}".split("e")
        return f"{float(figures):g}×10{str(int(power)).translate(SUPERSCRIPTS)}"
    return format_number(float(f"{value:.6g}") if value >= SIX_FIGURES_FROM else value)


def format_change(value: float) -> str:
    return ("+" if value > 0 else "") + format_number(value)
