// The cost after each phase so far, with edits marked and a previewed swap beside it.

import { t } from "../boot.js";
import { costText } from "../numbers.js";
import { colour } from "./palette.js";
import { plainAxis } from "./plotly.js";
import { px } from "./scale.js";

/** @typedef {RunFrame["curve"]} Curve */

const CHARACTER = 9.5;
const SMALL_TYPE = 13.5;
/** Lower than this, there is room for the line and its labels only. */
const LEAST_HEIGHT_WITH_AXES = 76;
const LABEL_PLACES = ["top left", "top center", "top right"];
const SYMBOLS = { assign: "circle", move: "square", other: "circle" };

/**
 * @param {RunFrame} frame
 * @param {{index: number, lastIndex: number | null, preview: SwapPreview | null, width: number, height: number}} now
 * @returns {import("./plotly.js").Figure}
 */
export function curveFigure(frame, { index, lastIndex, preview, width, height }) {
  // In a comparison the headline beside it may be another cost.
  const named = frame.curve_name === frame.cost_name ? "" : `${frame.curve_name} = `;
  const curve = frame.curve.map((point) => ({ ...point, text: named + point.text }));
  const first = curve[0]?.index ?? index;
  const span = Math.max(lastIndex ?? 0, index + 1, first + 3) - first;
  const costs = [...curve.map(({ cost }) => cost), ...(preview ? [preview.cost] : [])];
  const [low, high] = costs.length ? [Math.min(...costs), Math.max(...costs)] : [0, 1];
  const room = high - low || Math.abs(high) || 1;
  const range = high > low ? [low - room / 8, high + room / 20] : [low - room / 2, high + room / 2];
  const hasAxes = height >= px(LEAST_HEIGHT_WITH_AXES);
  const ticks = hasAxes && curve.length ? roundValuesIn(range) : [];
  const longest = Math.max(2, ...ticks.map((tick) => costText(tick).length));
  const widest = px(CHARACTER) * Math.max(3, ...curve.map(({ text }) => text.length));
  const margin = {
    l: hasAxes ? px(12 + CHARACTER * longest) : px(4),
    r: Math.min(width / 4, widest),
    t: px(22),
    b: px(hasAxes ? 22 : 4),
  };
  const lead = Math.min(0.5, span / 12);
  const spacing = (width - margin.l - margin.r) / (span + lead);
  const toEdge = (/** @type {number} */ at) => (first + span - at) * spacing + margin.r;
  const data = [line(curve, spacing), labels(curve, spacing, widest, room, toEdge)];
  if (preview && curve.length) data.push(previewed(preview, index, curve[curve.length - 1].cost));
  const axis = {
    ...plainAxis(),
    visible: hasAxes,
    showline: true,
    linecolor: colour("line-strong"),
    tickangle: 0,
    tickfont: { size: px(SMALL_TYPE) },
  };
  /** @type {Layout} */
  const layout = {
    margin,
    hovermode: "x",
    hoverdistance: -1,
    xaxis: { ...axis, ...iterations(curve, spacing), range: [first - lead, first + span] },
    yaxis: { ...axis, range, tickvals: ticks, ticktext: ticks.map(costText) },
    annotations: hasAxes && curve.length ? notes(curve, margin.r) : [],
  };
  return { data, layout };
}

/** Two or three of them. @param {number[]} range */
function roundValuesIn([low, high]) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 2));
  const step = unit * ([5, 2].find((times) => (high - low) / (unit * times) >= 2) ?? 1);
  const least = Math.ceil(Math.max(low, 0) / step);
  const values = [0, 1, 2, 3, 4].map((more) => (least + more) * step).filter((at) => at <= high);
  return values.length > 3 ? values.filter((_, position) => position % 2 === 0) : values;
}

/**
 * A number under the middle of each iteration's steps, where there is room.
 * @param {Curve} curve
 * @param {number} spacing pixels from one step to the next
 */
function iterations(curve, spacing) {
  const [tickvals, ticktext] = [/** @type {number[]} */ ([]), /** @type {string[]} */ ([])];
  let from = 0;
  curve.forEach(({ index, iteration }, position) => {
    if (curve[position + 1]?.iteration === iteration) return;
    const middle = (curve[from].index + index) / 2;
    from = position + 1;
    if ((middle - (tickvals.at(-1) ?? -Infinity)) * spacing < px(3.5 * CHARACTER)) return;
    tickvals.push(middle);
    ticktext.push(String(iteration));
  });
  return { tickvals, ticktext, showgrid: false };
}

/** The key to the markers, and the name of the axis. @param {Curve} curve @param {number} xshift */
function notes(curve, xshift) {
  const hasBoth = ["assign", "move"].every((kind) => curve.some((point) => point.kind === kind));
  const key = hasBoth ? `○ ${t("ui.assigned")}<br>■ ${t("ui.moved")}` : "";
  return [key, t("ui.iteration")].map(
    (text, isBelow) =>
      /** @type {Partial<import("plotly.js").Annotations>} */ ({
        text,
        xref: "paper",
        yref: "paper",
        x: 1,
        y: isBelow ? 0 : 1,
        xanchor: "right",
        yanchor: "top",
        xshift,
        yshift: isBelow ? 0 : px(22),
        align: "left",
        showarrow: false,
        bgcolor: isBelow ? colour("card") : undefined,
        font: { size: px(SMALL_TYPE) },
      }),
  );
}

/** @param {Curve} curve @param {number} spacing @returns {Trace} */
function line(curve, spacing) {
  const size = Math.min(px(10), Math.max(px(3), 0.8 * spacing));
  const accent = colour("accent");
  return {
    name: "cost",
    x: curve.map(({ index }) => index),
    y: curve.map(({ cost }) => cost),
    customdata: curve.map(({ index }) => index),
    text: curve.map(({ iteration, text }) => `${t("ui.iteration")} ${iteration}: ${text}`),
    hovertemplate: "%{text}<extra></extra>",
    mode: "lines+markers",
    cliponaxis: false,
    line: { color: accent, width: px(2.5) },
    marker: {
      size: curve.map((point) => (point.is_edit ? px(13) : size)),
      opacity: 1,
      color: curve.map(({ kind }) => (kind === "assign" ? colour("card") : accent)),
      line: { width: size / 5, color: accent },
      symbol: curve.map((point) => (point.is_edit ? "diamond" : SYMBOLS[point.kind])),
    },
  };
}

/**
 * Each new cost, where it has room. Edits and the latest come first.
 * @param {Curve} curve
 * @param {number} spacing
 * @param {number} widest
 * @param {number} room from the least cost to the greatest
 * @param {(index: number) => number} toEdge pixels from a step to the chart's right edge
 * @returns {Trace}
 */
function labels(curve, spacing, widest, room, toEdge) {
  const aside = widest / 2 + px(6);
  const stepsCovered = Math.ceil(widest / 2 / spacing);
  // Near the start and after a steep fall a label goes to the right, clear of the lines.
  const sides = curve.map(({ cost, index }, i) => {
    const fall = (curve[i - stepsCovered]?.cost ?? Infinity) - cost;
    const wanted = fall > room / 6 ? [1, 0] : [0];
    return wanted.find((side) => side * aside + widest / 2 <= toEdge(index)) ?? -1;
  });
  const fresh = [...curve.keys()].filter((i) => curve[i].text !== curve[i - 1]?.text);
  const edits = [...curve.keys()].filter((i) => curve[i].is_edit);
  /** @param {number} i */
  const middle = (i) => curve[i].index * spacing + sides[i] * aside;
  /** @type {number[]} */
  const shown = [];
  for (const i of new Set([...edits, ...fresh.slice(-1), ...fresh])) {
    if (shown.every((other) => Math.abs(middle(other) - middle(i)) >= widest + px(6)))
      shown.push(i);
  }
  return {
    x: shown.map((i) => curve[i].index),
    y: shown.map((i) => curve[i].cost),
    // The unseen markers lift the labels off the line.
    mode: "text+markers",
    hoverinfo: "skip",
    cliponaxis: false,
    marker: { size: px(9), opacity: 0 },
    text: shown.map((i) => (curve[i].is_edit ? t("ui.edit") : curve[i].text)),
    textposition: /** @type {any} */ (shown.map((i) => LABEL_PLACES[sides[i] + 1])),
    textfont: { color: colour("ink") },
  };
}

/** @param {SwapPreview} preview @param {number} index @param {number} present @returns {Trace} */
function previewed(preview, index, present) {
  const color = colour(preview.cost < present ? "good" : "bad");
  return {
    x: [index, index + 0.7],
    y: [present, preview.cost],
    mode: /** @type {any} */ ("lines+markers+text"),
    hoverinfo: "skip",
    cliponaxis: false,
    line: { color, dash: "dot" },
    marker: { size: [0, px(8)], opacity: 1, color },
    text: ["", `${preview.cost_text}?`],
    textposition: "middle right",
    textfont: { color },
  };
}
