// Numbers as text, and back. The rule is that of kviz/i18n/numbers.py, and a test holds it to that.

const EXACT_DECIMALS = 6;
const ROUNDED_DECIMALS = 3;
const [SIX_FIGURES_FROM, BRIEF_COST_FROM] = [1e4, 1e6];
const SPARE_DIGITS = 40;
const TIE_AFTER_EVEN = new RegExp(`([02468])50{${SPARE_DIGITS - 1}}(?=e|$)`);

/**
 * JavaScript rounds an exact tie up, and Python to the even digit.
 * @param {number} size
 * @param {"toFixed" | "toExponential"} form
 * @param {number} decimals
 */
function rounded(size, form, decimals) {
  const long = size[form](decimals + SPARE_DIGITS);
  const text = TIE_AFTER_EVEN.test(long)
    ? long.replace(TIE_AFTER_EVEN, "$1")
    : size[form](decimals);
  return text.replace(/\.?0*(?=e|$)/, "");
}

/** @param {number} size */
const scientific = (size) => rounded(size, "toExponential", 3).replace(/(e[+-])(\d)$/, "$10$2");

/** @param {number} size */
function sizeText(size) {
  if (size < 1e-6 || size >= 1e15) return scientific(size);
  if (size >= 1000) return rounded(size, "toFixed", 2);
  const exact = Number(size.toFixed(EXACT_DECIMALS));
  const isShort = Math.abs(size - exact) <= 1e-14 * Math.max(size, exact);
  const decimals = Math.max(ROUNDED_DECIMALS, 2 - Math.floor(Math.log10(size)));
  return rounded(size, "toFixed", isShort ? EXACT_DECIMALS : decimals);
}

/** For numbers that the server has not written. @param {number} value */
export const numberText = (value) =>
  value ? (value < 0 ? "−" : "") + sizeText(Math.abs(value)) : "0";

/** A run's cost, in few digits. @param {number} cost */
export function costText(cost) {
  if (cost >= BRIEF_COST_FROM) {
    const [figures, power] = rounded(cost, "toExponential", 3).split("e+");
    return `${figures}×10${power.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])}`;
  }
  return numberText(cost >= SIX_FIGURES_FROM ? Number(rounded(cost, "toExponential", 5)) : cost);
}

/**
 * A typed number, with a decimal point or comma.
 * @param {string} text
 * @returns {number} NaN for anything else
 */
export function numberIn(text) {
  const plain = text.normalize("NFKC").trim().replaceAll("−", "-").replace(",", ".");
  const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  return Number.isFinite(value) ? value : NaN;
}
