// The cost after each phase so far, with edits marked and a previewed swap beside it.

import { t } from "../boot.js";
import { colour } from "./palette.js";
import { plainAxis } from "./plotly.js";

const CHARACTER_PIXELS = 10;

/**
 * @param {RunFrame["curve"]} curve
 * @param {{index: number, lastIndex: number | null, preview: SwapPreview | null, width: number}} now
 * @returns {import("./plotly.js").Figure}
 */
export function curveFigure(curve, { index, lastIndex, preview, width }) {
  const first = curve[0]?.[0] ?? 0;
  const span = Math.max(lastIndex ?? 0, index + 1, first + 3) - first;
  const costs = curve.map(([, cost]) => cost);
  const all = preview ? [...costs, preview.cost] : costs;
  const [low, high] = all.length ? [Math.min(...all), Math.max(...all)] : [0, 1];
  const room = high - low || Math.abs(high) || 1;
  const widest = CHARACTER_PIXELS * Math.max(3, ...curve.map(([, , text]) => text.length));
  const side = Math.min(width / 4, widest / 2 + 6);
  const spacing = (width - 2 * side) / span;

  let lastLabelled = -Infinity;
  const labels = curve.map(([at, , text], position) => {
    const isRepeat = text === curve[position - 1]?.[2];
    if (isRepeat || (at - lastLabelled) * spacing < widest + 4) return "";
    lastLabelled = at;
    return text;
  });
  const edits = curve.filter(([, , , isEdit]) => isEdit);
  const markers = curve.map(([, , , isEdit]) => (isEdit ? 13 : Math.min(9, Math.max(3, spacing))));
  /** @type {Trace[]} */
  const data = [
    {
      x: curve.map(([at]) => at),
      y: costs,
      mode: /** @type {any} */ ("lines+markers+text"),
      cliponaxis: false,
      line: { color: colour("accent"), width: 2.5 },
      marker: {
        size: markers,
        opacity: 1,
        line: { width: 0 },
        symbol: curve.map((entry) => (entry[3] ? "diamond" : "circle")),
      },
      text: labels,
      textposition: "top center",
      textfont: { color: colour("ink") },
    },
  ];
  if (preview && curve.length) {
    const color = colour(preview.cost < costs[costs.length - 1] ? "good" : "bad");
    data.push({
      x: [index, index + 0.7],
      y: [costs[costs.length - 1], preview.cost],
      mode: /** @type {any} */ ("lines+markers+text"),
      cliponaxis: false,
      line: { color, dash: "dot" },
      marker: { size: [0, 10], opacity: 1, symbol: "circle-open", line: { width: 2 } },
      text: ["", `${preview.cost_text}?`],
      textposition: "top center",
      textfont: { color },
    });
  }
  const layout = {
    margin: { l: side, r: side, t: 27, b: 9 },
    xaxis: { ...plainAxis(), visible: false, range: [first, first + span] },
    yaxis: {
      ...plainAxis(),
      visible: false,
      range: high > low ? [low, high] : [low - room, high + room],
    },
    annotations: edits.slice(-3).map(([x, y]) => ({
      x,
      y,
      text: t("ui.edit"),
      showarrow: false,
      xanchor: /** @type {const} */ ("right"),
      xshift: -8,
      yshift: y - low > room / 2 ? -8 : 2,
    })),
  };
  return { data, layout };
}
