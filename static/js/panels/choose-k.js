// The Choose k tab: cost and mean silhouette at each k, and each point's silhouette.

import { decoded } from "../api.js";
import { t } from "../boot.js";
import { find, make, setPressed } from "../dom.js";
import { attempt, onPress } from "../notices.js";
import { costText, numberText } from "../numbers.js";
import { colour, colourOf } from "../plot/palette.js";
import { clickableChart, costAxis, plainAxis } from "../plot/plotly.js";
import { px } from "../plot/scale.js";
import { newestWins } from "../timing.js";
import { Job } from "./job.js";

/** @typedef {{row: number, value: number, id: number}} Bar */

/**
 * @param {import("./tabs.js").Tabs} tabs
 * @param {import("../spotlight.js").Spotlight} spotlight
 */
export function connectChooseK(tabs, spotlight) {
  const { session } = tabs;
  const [toggle, choices] = [find("#per-point"), find("#sweep-choices")];
  const summary = find("#sweep-summary");
  let isPerPoint = false;
  let isStale = true;
  /** @type {Silhouette | null} */
  let silhouette = null;
  /** @type {Bar[]} */
  let bars = [];

  const load = (/** @type {number} */ k) =>
    attempt(
      choices,
      () => job.result && job.open(job.result.rows[k - 1].settings, { thenFinish: true }),
    );
  /** @type {Job<Sweep>} */
  const job = new Job(session, find("#sweep", HTMLFormElement), {
    name: "sweep",
    query: { labels: false },
    onChange: show,
  });
  const sweepChart = clickableChart(
    find("#sweep-chart"),
    () => job.result && sweepFigure(job.result, session.state.runs[0].k),
    { plotly_click: load },
  );
  const barChart = clickableChart(
    find("#silhouette-chart"),
    () => barsFigure(bars, spotlight.row),
    {
      plotly_hover: (row) => spotlight.point(row),
      plotly_click: (row) => spotlight.point(row),
      plotly_unhover: () => spotlight.point(null),
    },
  );
  spotlight.addEventListener("point", () => {
    if (isPerPoint) showSummary();
    if (!barChart.element.matches(":hover")) barChart.drawSoon();
  });

  function showSummary() {
    const name = session.canvases[0].names?.[spotlight.row ?? -1];
    summary.textContent = isPerPoint
      ? (!isStale && barWorked(silhouette, spotlight.row, name)) || silhouetteSummary(silhouette)
      : sweepSummary(job.result);
  }

  function show() {
    const rows = job.result?.rows ?? [];
    setPressed(toggle, isPerPoint);
    sweepChart.element.hidden = isPerPoint || !rows.length;
    barChart.element.hidden = !isPerPoint || !bars.length;
    if (choices.children.length !== rows.length) {
      choices.replaceChildren(
        ...rows.map(({ k }) =>
          make("button", { type: "button", onclick: () => load(k) }, String(k)),
        ),
      );
    }
    for (const button of choices.children)
      setPressed(button, Number(button.textContent) === session.state.runs[0].k);
    for (const part of [barChart.element, summary])
      part.classList.toggle("stale", isPerPoint && isStale);
    showSummary();
    (isPerPoint ? barChart : sweepChart).drawSoon();
  }

  const refresh = newestWins(async () => {
    const { scene } = session;
    show();
    if (!isPerPoint || !isStale) return;
    /** @type {Silhouette} */
    const found = await session.look("silhouette");
    if (scene !== session.scene) return;
    const { ids, labels } = scene.runs[0];
    const clusters = decoded(labels ?? "");
    silhouette = found;
    bars = found.rows
      .map((row, i) => ({ row, value: found.values[i], id: ids[clusters[row]] }))
      .sort((a, b) => a.id - b.id || b.value - a.value);
    isStale = false;
    show();
  });
  onPress(toggle, () => {
    isPerPoint = !isPerPoint;
    return refresh();
  });
  session.on("state", ({ entersLesson }) => {
    if (!entersLesson) return;
    isPerPoint = false;
    show();
  });
  tabs.onLeave(() => {
    isStale = true;
  });
  tabs.on("k", () => {
    job.runIfQuick();
    show();
    return refresh();
  });
}

/** @param {Sweep | null} sweep */
function sweepSummary(sweep) {
  if (!sweep || sweep.rows.length < 2) return sweep?.note || t("ui.sweep_intro");
  const { k } = sweep.rows.reduce((best, row) =>
    (row.silhouette ?? -1) > (best.silhouette ?? -1) ? row : best,
  );
  const sampled = sweep.sample ? t("ui.sampled", { size: sweep.sample }) : "";
  return [sweep.note, t("ui.sweep_summary", { k }), sampled].filter(Boolean).join(" ");
}

/** @param {Silhouette | null} silhouette */
function silhouetteSummary(silhouette) {
  if (silhouette?.mean == null) return t("ui.no_silhouette");
  const sampled = silhouette.sampled ? t("ui.sampled", { size: silhouette.rows.length }) : "";
  return `${t("ui.silhouette_mean", { mean: numberText(silhouette.mean) })} ${sampled}`;
}

/**
 * @param {Silhouette | null} silhouette
 * @param {number | null} row
 * @param {string | undefined} known its name, unless it goes by its number
 */
function barWorked(silhouette, row, known) {
  const at = silhouette?.rows.indexOf(row ?? -1) ?? -1;
  if (!silhouette || at < 0) return "";
  const name = known ?? String(silhouette.rows[at] + 1);
  const [a, b, s] = [silhouette.a[at], silhouette.b[at], silhouette.values[at]];
  if (!s && a !== b) return t("ui.silhouette_alone", { name });
  const numbers = { a: numberText(a), b: numberText(b), s: numberText(s) };
  return t("ui.silhouette_of", { name, ...numbers, larger: a > b ? "a" : "b" });
}

/**
 * @param {Sweep} sweep
 * @param {number} present
 * @returns {import("../plot/plotly.js").Figure}
 */
function sweepFigure({ rows, cost_name: costName }, present) {
  const ks = rows.map((row) => row.k);
  const series = [rows.map((row) => row.cost), rows.map((row) => row.silhouette)];
  const data = series.map(
    (values, side) =>
      /** @type {Trace} */ ({
        x: ks,
        y: values,
        xaxis: side ? "x2" : "x",
        yaxis: side ? "y2" : "y",
        mode: "lines+markers",
        cliponaxis: false,
        line: { color: colour("muted") },
        marker: {
          size: ks.map((k) => px(k === present ? 15 : 9)),
          opacity: 1,
          color: ks.map((k) => colour(k === present ? "accent" : "muted")),
        },
        customdata: ks,
        text: values.map(
          (value, i) => `k = ${ks[i]}: ${(side ? numberText : costText)(value ?? 0)}`,
        ),
        hoverinfo: "text",
      }),
  );
  const across = {
    ...plainAxis(),
    range: [0.5, ks.length + 0.5],
    dtick: Math.ceil(ks.length / 10),
    tickangle: 0,
    showgrid: false,
  };
  /** @type {Layout} */
  const layout = {
    hovermode: "closest",
    margin: { l: px(48), r: 4, t: px(28), b: px(26) },
    xaxis: { ...across, domain: [0, 0.44] },
    xaxis2: { ...across, domain: [0.56, 1], anchor: "y2" },
    yaxis: { ...costAxis(rows[0].cost), rangemode: "tozero", nticks: 5, automargin: true },
    yaxis2: { ...plainAxis(), rangemode: "tozero", nticks: 5, anchor: "x2" },
    annotations: [t("ui.cost", { name: costName }), t("ui.silhouette")].map((text, side) => ({
      text,
      xref: "paper",
      yref: "paper",
      x: side ? 0.78 : 0.22,
      y: 1,
      xanchor: "center",
      yanchor: "bottom",
      showarrow: false,
      font: { color: colour("ink") },
    })),
  };
  return { data, layout };
}

/**
 * One filled outline for each cluster, which stays quick where thousands of bars would not.
 * @param {Bar[]} bars
 * @param {number | null} lit
 * @returns {import("../plot/plotly.js").Figure}
 */
function barsFigure(bars, lit) {
  const data = [...new Set(bars.map((bar) => bar.id))].map((id) => {
    const first = bars.findIndex((bar) => bar.id === id);
    const members = bars.filter((bar) => bar.id === id);
    return /** @type {Trace} */ ({
      x: members.flatMap((_, i) => [first + i, first + i + 0.999]),
      y: members.flatMap(({ value }) => [value, value]),
      customdata: members.flatMap(({ row }) => [row, row]),
      text: members.flatMap(({ value }) => Array(2).fill(numberText(value))),
      mode: "lines",
      line: { width: 0, color: colourOf(id) },
      fill: "tozeroy",
      fillcolor: colourOf(id),
      hoverinfo: "text",
    });
  });
  const at = bars.findIndex((bar) => bar.row === lit) + 0.5;
  const lowest = Math.min(0, ...bars.map((bar) => bar.value));
  /** @type {Layout} */
  const layout = {
    hovermode: "x",
    margin: { l: px(44), r: 4, t: px(10), b: px(10) },
    xaxis: { ...plainAxis(), visible: false, range: [0, bars.length] },
    yaxis: { ...plainAxis(), range: [lowest - 0.02, 1.02] },
    shapes:
      at > 0
        ? [
            {
              type: "line",
              x0: at,
              x1: at,
              y0: lowest,
              y1: 1,
              line: { color: colour("ink"), width: 3 },
            },
          ]
        : [],
  };
  return { data, layout };
}
