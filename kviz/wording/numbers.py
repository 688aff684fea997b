"""How a number is written, on screen and on paper."""

import math

EXACT_DECIMALS = 6
ROUNDED_DECIMALS = 3


def format_number(value: float) -> str:
    """Write short decimals in full; round the rest to three decimals or three figures."""
    size = abs(value)
    if size == 0:
        return "0"
    if not 1e-6 <= size < 1e15:
        text = f"{value:.4g}"
    else:
        decimals = max(ROUNDED_DECIMALS, 2 - math.floor(math.log10(size)))
        if size < 1e5 and math.isclose(value, round(value, EXACT_DECIMALS), rel_tol=1e-14):
            decimals = EXACT_DECIMALS
        text = f"{value:.{decimals}f}".rstrip("0").rstrip(".")
    return text.replace("-", "−", 1) if value < 0 else text


def format_change(value: float) -> str:
    return ("+" if value > 0 else "") + format_number(value)
