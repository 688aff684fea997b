// The images beneath a plot's traces. The last few are kept, since many frames share one.

import { isCloud } from "./marks.js";
import { colour } from "./palette.js";
import { paintCloud, paintRegions } from "./raster.js";

/** @typedef {Partial<import("plotly.js").Image>} Layer */
/** @typedef {import("./viewport.js").Projection} Projection */
/** @typedef {import("./scatter.js").Subject} Subject */
/** @typedef {(grid: Fields) => Promise<{labels: number[], lengths: number[]}>} RegionSource */

const KEPT = 8;
const REGION_CELL_PIXELS = 2;

export class Layers {
  /** @type {{key: unknown[], layer: Layer}[]} */
  #kept = [];

  /** @param {import("./marks.js").Picture} picture */
  cloud(picture) {
    const { canvas, frame, preview, view } = picture;
    if (!isCloud(canvas)) return null;
    const key = keyOf(
      { canvas, frame },
      view,
      "cloud",
      picture.tints ?? (preview ?? frame).labels,
      frame.roulette?.sizes,
    );
    return this.#find(key) ?? this.#keep(key, paintCloud(picture), view, "top");
  }

  /**
   * Only if they have been fetched.
   * @param {Subject} subject
   * @param {Projection} view
   */
  regions(subject, view) {
    return this.#find(regionsKey(subject, view));
  }

  /**
   * @param {Subject} subject
   * @param {Projection} view
   */
  async fetchRegions(subject, view) {
    if (!subject.regions || !subject.frame.centers.length) return null;
    const key = regionsKey(subject, view);
    if (this.#find(key)) return this.#find(key);
    const { left, right, top, bottom } = view;
    const width = Math.min(800, Math.ceil(view.width / REGION_CELL_PIXELS));
    const height = Math.min(600, Math.ceil(view.height / REGION_CELL_PIXELS));
    const runs = await subject
      .regions({ left, right, top, bottom, width, height })
      .catch(() => null);
    return (
      runs && this.#keep(key, paintRegions(runs, subject.frame.ids, width, height), view, "bottom")
    );
  }

  /** @param {unknown[]} key */
  #find(key) {
    return this.#kept.find((kept) => kept.key.every((part, i) => part === key[i]))?.layer;
  }

  /**
   * @param {unknown[]} key
   * @param {CanvasRenderingContext2D} painted
   * @param {Projection} view
   * @param {"top" | "bottom"} yanchor Plotly takes two layers with the same anchor for one
   */
  #keep(key, painted, view, yanchor) {
    /** @type {Layer} */
    const layer = {
      source: painted.canvas.toDataURL(),
      xref: "x",
      yref: "y",
      x: view.left,
      y: view[yanchor],
      yanchor,
      sizex: view.right - view.left,
      sizey: view.top - view.bottom,
      sizing: "stretch",
      layer: "below",
    };
    this.#kept = [{ key, layer }, ...this.#kept.slice(0, KEPT - 1)];
    return layer;
  }
}

/**
 * All that a layer depends on. A new metric brings a new canvas.
 * @type {(subject: Subject, view: Projection, ...more: unknown[]) => unknown[]}
 */
const keyOf = ({ canvas, frame }, view, ...more) => [
  canvas,
  `${frame.ids}`,
  view.key,
  colour("card"),
  ...more,
];

/** @type {(subject: Subject, view: Projection) => unknown[]} */
const regionsKey = (subject, view) => keyOf(subject, view, "regions", `${subject.frame.centers}`);
