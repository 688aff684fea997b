// The Starts tab: where many seeded runs end, as a dot for each.

import { t } from "../boot.js";
import { find } from "../dom.js";
import { attempt, onPress } from "../notices.js";
import { costText } from "../numbers.js";
import { colour } from "../plot/palette.js";
import { clickableChart, costAxis, plainAxis } from "../plot/plotly.js";
import { px } from "../plot/scale.js";
import { Job } from "./job.js";

const BINS = 8;
const DOTS_ACROSS = 8;

/** @param {import("./tabs.js").Tabs} tabs */
export function connectStarts(tabs) {
  const { session } = tabs;
  const list = find("#starts-list", HTMLSelectElement);
  /** @param {string} settings as JSON */
  const open = (settings) => attempt(list, () => job.result && job.open(JSON.parse(settings)));
  /** @type {Job<Restarts>} */
  const job = new Job(session, find("#starts", HTMLFormElement), {
    name: "restarts",
    onChange: show,
  });
  const chart = clickableChart(find("#starts-chart"), () => job.result && figure(job.result), {
    plotly_click: open,
  });

  function show() {
    const { result } = job;
    chart.element.hidden = list.hidden = find("#keep-best").hidden = !result;
    find("#starts-summary").textContent = result
      ? `${summary(result)} ${result.note}`.trim()
      : t("ui.starts_intro");
    const runs = (result?.groups ?? []).flatMap(runsOf).sort((a, b) => a.cost - b.cost);
    list.replaceChildren(
      new Option(t("ui.open_run"), ""),
      ...runs.map((run) => new Option(run.text, run.settings)),
    );
    chart.drawSoon();
  }

  list.onchange = () => list.value && open(list.value);
  onPress(
    find("#keep-best"),
    () => job.result && job.open(job.result.best_settings, { thenFinish: true }),
  );
  tabs.on("starts", () => job.runIfQuick());
}

/** @param {Restarts} result */
function summary({ best_cost: best, optimum }) {
  const cost = costText(best);
  if (optimum === null) return t("ui.starts_summary", { cost });
  return t("ui.starts_optimum", { cost, optimum: costText(optimum) });
}

/** @param {RestartGroup} group */
const runsOf = ({ title, seeds, costs, settings }) =>
  seeds.map((seed, position) => ({
    cost: costs[position],
    settings: JSON.stringify({ ...settings, seed }),
    text: t("ui.run_entry", {
      name: title,
      seed,
      cost: costText(costs[position]),
    }),
  }));

/** Only none is 0, and only all is 100. @param {number} share */
const percentOf = (share) =>
  share % 1 ? Math.max(1, Math.min(99, Math.round(100 * share))) : 100 * share;

/**
 * A histogram made of dots, a band for each kind of start.
 * @param {Restarts} result
 * @returns {import("../plot/plotly.js").Figure}
 */
function figure({ groups, best_cost: best, optimum, cost_name: costName }) {
  const low = Math.min(best, optimum ?? best);
  const high = Math.max(...groups.flatMap((group) => group.costs));
  const width = (high - low > 1e-9 * high ? high - low : high || 1) / BINS;
  const most = Math.max(...groups.map((group) => group.costs.length));
  const rowHeight = 0.8 / Math.max(6, Math.ceil(most / DOTS_ACROSS));
  const data = groups.map((group, band) => {
    const runs = runsOf(group).sort((a, b) => a.cost - b.cost);
    const bins = runs.map(({ cost }) => Math.round((cost - low) / width));
    const ranks = bins.map((bin, position) => position - bins.indexOf(bin));
    const across = bins.map((bin) =>
      Math.min(DOTS_ACROSS, bins.lastIndexOf(bin) - bins.indexOf(bin) + 1),
    );
    return /** @type {Trace} */ ({
      x: bins.map(
        (bin, i) =>
          low +
          width * (bin + (((ranks[i] % DOTS_ACROSS) - (across[i] - 1) / 2) * 0.95) / DOTS_ACROSS),
      ),
      y: ranks.map((rank) => -band + 0.06 + rowHeight * Math.floor(rank / DOTS_ACROSS)),
      mode: "markers",
      marker: {
        size: px(6.5),
        color: runs.map(({ cost }) => colour(cost <= best * (1 + 1e-9) ? "accent" : "unassigned")),
      },
      customdata: runs.map((run) => run.settings),
      text: runs.map((run) => run.text),
      hoverinfo: "text",
    });
  });
  /** @type {Layout["annotations"]} */
  const annotations = groups.map(({ title, share_best: share }, band) => ({
    text: t("ui.share_best", { name: title, share: percentOf(share) }),
    font: { color: colour("ink"), size: px(17) },
    xref: "paper",
    x: 1,
    y: -band + 0.86,
    showarrow: false,
    bgcolor: colour("card"),
  }));
  /** @type {Layout["shapes"]} */
  const shapes = [];
  if (optimum !== null) {
    const line = { color: colour("good"), dash: /** @type {const} */ ("dash") };
    shapes.push({ type: "line", layer: "below", x0: optimum, x1: optimum, y0: -1, y1: 1, line });
    annotations.push({
      text: t("ui.optimum"),
      x: optimum,
      y: 0.86,
      xanchor: "left",
      showarrow: false,
      font: { color: line.color },
    });
  }
  /** @type {Layout} */
  const layout = {
    hovermode: "closest",
    margin: { l: 8, r: 8, t: 0, b: px(50) },
    xaxis: {
      ...costAxis(low + width * BINS),
      range: [low - width, low + width * (BINS + 1)],
      nticks: 5,
      title: { text: t("ui.final_cost", { name: costName }), standoff: 4 },
    },
    yaxis: {
      ...plainAxis(),
      range: [0.99 - groups.length, 1],
      tickvals: groups.map((_, band) => -band),
      showticklabels: false,
      gridcolor: colour("unassigned"),
    },
    annotations,
    shapes,
  };
  return { data, layout };
}
