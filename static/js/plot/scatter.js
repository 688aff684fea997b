// One run's plot.

import { decoded } from "../api.js";
import { newestWins } from "../timing.js";
import { Glider } from "./glide.js";
import { colour } from "./palette.js";
import { Chart, escaped, plainAxis, plotlyReady } from "./plotly.js";
import { cloudImage, layer, regionsImage } from "./raster.js";
import { MOST_VECTOR_POINTS, traces } from "./traces.js";
import { Projection, Viewport } from "./viewport.js";

/** @typedef {Partial<import("plotly.js").Image>} Layer */
/** @typedef {(grid: Fields) => Promise<{labels: number[], lengths: number[]}>} RegionSource */
/**
 * @typedef {object} Subject
 * @property {Canvas} canvas
 * @property {RunFrame} frame
 * @property {Explanation | null} [explanation]
 * @property {RegionSource | null} [regions]
 */

const KEPT_LAYERS = 4;
const LIFT_PIXELS = 70;
const DIGIT_PIXELS = 10;

export class Scatter {
  viewport = new Viewport();
  /** @type {Subject | null} */
  subject = null;
  /** @type {{parts: unknown[], layer: Layer}[]} */
  #clouds = [];
  /** @type {{key: string, layer: Layer}[]} */
  #regions = [];
  /** @type {import("./traces.js").Picture | null} */
  #drawn = null;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.glider = new Glider(element);
    this.chart = new Chart(
      element,
      () => this.#figure(),
      () => this.#afterDrawing(),
    );
  }

  get view() {
    const { middle, spans } = this.viewport;
    const digits = (Math.abs(middle[1]) + spans[1]).toFixed(
      Math.max(0, Math.min(5, Math.ceil(-Math.log10(spans[1] / 10)))),
    ).length;
    const hasTitle = (this.subject?.canvas.titles[0].length ?? 0) > 1;
    const room = hasTitle ? 24 : 0;
    const left = this.subject?.canvas.is_line
      ? 12
      : 22 + room + DIGIT_PIXELS * Math.min(digits, 11);
    const margin = { l: left, r: 12, t: this.subject?.canvas.caveat ? 26 : 10, b: 28 + room };
    return new Projection(this.viewport, this.chart.width, this.chart.height, margin);
  }

  /** Where the centers are drawn. */
  get centers() {
    return this.#drawn?.centers ?? [];
  }

  /** @param {Subject} subject */
  show(subject) {
    this.subject = subject;
    return this.chart.draw();
  }

  /**
   * Paint a coming frame's layers now, so that showing it takes next to nothing.
   * @param {Subject} subject
   */
  async prepare(subject) {
    if (!this.#drawn) return;
    const picture = this.#picture(subject);
    const layers = [this.#cloud(picture), await this.#fetchRegions(subject, picture.view)];
    for (const each of layers) {
      if (each?.source)
        Object.assign(new Image(), { src: each.source })
          .decode()
          .catch(() => {});
    }
  }

  /** @param {"png" | "svg"} format */
  async image(format) {
    const { width, height } = this.chart;
    const options = { format, width, height, scale: format === "png" ? 2 : 1 };
    return (await plotlyReady).toImage(this.element, options);
  }

  /**
   * @param {Subject} subject
   * @returns {import("./traces.js").Picture}
   */
  #picture({ canvas, frame, explanation = null }) {
    const preview = explanation ? explanation.preview : frame.preview;
    const { labels, centers } = preview ?? frame;
    const { view } = this;
    // On a number line the centers float above it, or they would hide their points.
    /** @type {(place: Place) => Place} */
    const lift = ([x, y]) => [x, canvas.is_line ? LIFT_PIXELS * view.perPixel[1] : y];
    const sizes = frame.roulette && decoded(frame.roulette.sizes);
    let bytes = /** @type {Uint8Array | null} */ (null);
    return {
      canvas,
      frame,
      explanation,
      preview,
      sizes,
      view,
      lift,
      centers: centers.map(lift),
      // Not decoded at all when the cloud was painted ahead.
      get labels() {
        bytes ??= labels ? decoded(labels) : null;
        return bytes;
      },
    };
  }

  /** @param {import("./traces.js").Picture} picture */
  #cloud(picture) {
    const { canvas, frame, preview, view } = picture;
    if (canvas.places.length / 2 <= MOST_VECTOR_POINTS) return null;
    const parts = [
      canvas,
      (preview ?? frame).labels,
      frame.roulette?.sizes,
      `${frame.ids}`,
      view.key,
      colour("card"),
    ];
    const kept = this.#clouds.find((cloud) => cloud.parts.every((part, i) => part === parts[i]));
    if (kept) return kept.layer;
    const made = layer(
      cloudImage(canvas.places, picture.labels, frame.ids, picture.sizes, view),
      view,
      "top",
    );
    this.#clouds = [{ parts, layer: made }, ...this.#clouds.slice(0, KEPT_LAYERS)];
    return made;
  }

  /**
   * @param {Subject} subject
   * @param {Projection} view
   */
  #regionsKey = ({ frame, canvas }, view) =>
    [this.#serial(canvas), frame.centers, frame.ids, view.key, colour("card")].join();

  /** @type {WeakMap<Canvas, number>} */
  #serials = new WeakMap();

  /** A new metric brings a new canvas. @param {Canvas} canvas */
  #serial(canvas) {
    if (!this.#serials.has(canvas)) this.#serials.set(canvas, performance.now());
    return this.#serials.get(canvas);
  }

  /**
   * @param {Subject} subject
   * @param {Projection} view
   */
  async #fetchRegions(subject, view) {
    if (!subject.regions || !subject.frame.centers.length) return null;
    const key = this.#regionsKey(subject, view);
    const kept = this.#regions.find((regions) => regions.key === key);
    if (kept) return kept.layer;
    const { left, right, top, bottom } = view;
    const grid = { width: Math.min(800, view.width), height: Math.min(600, view.height) };
    const runs = await subject.regions({ left, right, top, bottom, ...grid }).catch(() => null);
    if (!runs) return null;
    const made = layer(regionsImage(runs, subject.frame.ids, grid), view, "bottom");
    this.#regions = [{ key, layer: made }, ...this.#regions.slice(0, KEPT_LAYERS)];
    return made;
  }

  #catchUpRegions = newestWins(async () => {
    if (this.subject && (await this.#fetchRegions(this.subject, this.view))) this.chart.draw();
  });

  #figure() {
    if (!this.subject) return null;
    const picture = this.#picture(this.subject);
    const { canvas, view } = picture;
    let regions;
    if (this.subject.regions && !picture.preview) {
      const key = this.#regionsKey(this.subject, view);
      regions = this.#regions.find((kept) => kept.key === key)?.layer;
      if (!regions) this.#catchUpRegions();
    }
    this.#drawn = picture;
    const longest = Math.max(Math.abs(view.left), Math.abs(view.right)) / view.tickStep(0, 44);
    const tickPixels = longest > 1000 ? 130 : 44;
    /** @type {(axis: number, range: number[]) => Partial<import("plotly.js").LayoutAxis>} */
    const axisOf = (axis, range) => ({
      ...plainAxis(),
      range,
      dtick: view.tickStep(axis, tickPixels),
      tickangle: 0,
      exponentformat:
        Math.abs(Math.log10(Math.max(...range.map(Math.abs)) / 1e3)) > 8 ? "e" : "none",
      title: { text: canvas.titles[0].length > 1 ? escaped(canvas.titles[axis]) : "", standoff: 4 },
    });
    const line = {
      showticklabels: false,
      showgrid: false,
      zeroline: true,
      zerolinecolor: colour("line"),
    };
    /** @type {Layout} */
    const layout = {
      margin: view.margin,
      xaxis: axisOf(0, [view.left, view.right]),
      yaxis: { ...axisOf(1, [view.bottom, view.top]), ...(canvas.is_line ? line : {}) },
      images: [regions, this.#cloud(picture)].flatMap((each) => (each ? [{ ...each }] : [])),
    };
    return { data: traces(picture), layout };
  }

  #afterDrawing() {
    if (!this.#drawn) return;
    const { frame, centers, view } = this.#drawn;
    this.glider.arrive(frame.ids, centers, view);
  }
}
