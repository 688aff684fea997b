// Loading Plotly, and drawing with it so that the newest picture always wins.

import { find, make } from "../dom.js";
import { pressDismissed } from "../menus.js";
import { afterPaint, newestWins } from "../timing.js";
import { colour, theme } from "./palette.js";
import { px } from "./scale.js";

/** @typedef {typeof import("plotly.js")} Plotly */
/** @typedef {{data: Trace[], layout: Layout}} Figure */

/** @type {(plotly: Plotly) => void} */
let arrived = () => {};
/** @type {Promise<Plotly>} */
export const plotlyReady = new Promise((resolve) => {
  arrived = resolve;
});

/** Running the bundle blocks the page for a while, so call this once the rest is on show. */
export function loadPlotly() {
  const script = make("script", { src: find("#plotly-source", HTMLLinkElement).href });
  script.onload = () => arrived(/** @type {any} */ (window).Plotly);
  script.onerror = () => setTimeout(loadPlotly, 1000);
  document.head.append(script);
}

// The mode bar holds a button that uploads the data to Plotly's cloud.
const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  displaylogo: false,
  showTips: false,
};

/**
 * Plotly reads some HTML and entities in text, and users' names must stay text.
 * @param {string} text
 */
export const escaped = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @returns {Partial<import("plotly.js").LayoutAxis>} */
export const plainAxis = () => ({
  type: "linear",
  fixedrange: true,
  zeroline: false,
  automargin: false,
  gridcolor: colour("grid"),
});

/** An axis of costs, which writes a million as they are written. @returns {ReturnType<typeof plainAxis>} */
export const costAxis = (/** @type {number} */ largest) => ({
  ...plainAxis(),
  exponentformat: largest < 1e6 && largest > 1e-6 ? "none" : "power",
});

export class Chart {
  width = 0;
  height = 0;
  /** @type {() => Figure | null} */
  #figure;

  /**
   * @param {HTMLElement} element
   * @param {() => Figure | null} figure says what to show, whenever that is needed
   * @param {() => void} [onDrawn]
   */
  constructor(element, figure, onDrawn = () => {}) {
    this.element = element;
    this.#figure = figure;
    this.onDrawn = onDrawn;
    new ResizeObserver(([{ contentRect }]) => {
      this.width = Math.floor(contentRect.width);
      this.height = Math.floor(contentRect.height);
      this.drawSoon();
    }).observe(element);
    theme.addEventListener("change", () => this.draw());
  }

  draw = newestWins(async () => {
    const Plotly = await plotlyReady;
    const figure = this.width > 60 && this.height > 30 ? this.#figure() : null;
    // What it last drew must not show when it comes back.
    this.element.classList.toggle("blank", !figure);
    if (!figure) return;
    /** @type {Layout} */
    const layout = {
      width: this.width,
      height: this.height,
      showlegend: false,
      dragmode: false,
      hovermode: false,
      paper_bgcolor: colour("card"),
      plot_bgcolor: colour("card"),
      font: {
        family: 'system-ui, "Noto Sans CJK SC", sans-serif',
        size: px(16),
        color: colour("muted"),
      },
      hoverlabel: { font: { size: px(16) } },
      ...figure.layout,
    };
    await Plotly.react(this.element, figure.data, layout, CONFIG);
    this.onDrawn();
  });

  /** For charts that should not hold up the main picture. */
  drawSoon = newestWins(async () => {
    await afterPaint();
    await this.draw();
  });
}

/**
 * A chart whose points can be clicked and pointed at. Each point's `customdata` is passed on.
 * @param {HTMLElement} element
 * @param {() => Figure | null} figure
 * @param {Record<string, (datum: any) => unknown>} listeners by Plotly's event name
 */
export function clickableChart(element, figure, listeners) {
  const plot = /** @type {any} */ (element);
  return new Chart(element, figure, () => {
    for (const [name, listener] of Object.entries(listeners)) {
      plot.removeAllListeners(name);
      plot.on(name, (/** @type {any} */ event) => {
        if (name !== "plotly_click" || !pressDismissed()) listener(event.points[0].customdata);
      });
    }
  });
}
