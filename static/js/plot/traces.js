// A frame as Plotly traces. It draws what the frame carries, whatever the algorithm.

import * as marks from "./marks.js";
import { colour, colourOf, shapeOf } from "./palette.js";
import { escaped } from "./plotly.js";
import { px } from "./scale.js";
import { wordsOn } from "./words.js";

const MOST_TRAIL_STOPS = 4;
const MOST_TRAILS_WITH_STOPS = 12;
const UNFILLED = "rgba(0,0,0,0)";

/** @typedef {import("./marks.js").Picture} Picture */

/**
 * @param {Picture} picture
 * @returns {Trace[]} from back to front; empty ones are left out, as each takes time
 */
export function traces(picture) {
  const shapes = [halos, spokes, trails, links, points, leaving, centers, cores, pulls];
  const words = Object.entries(wordsOn(picture)).map(([uid, labels]) => written(uid, labels));
  return [...shapes.map((build) => build(picture)), ...words].filter((built) => built.x?.length);
}

/**
 * @param {string} uid
 * @param {(Place | null)[]} places a null breaks a line
 * @param {object} style
 * @returns {Trace}
 */
function trace(uid, places, style) {
  const [x, y] = [0, 1].map((axis) => places.map((place) => place?.[axis] ?? null));
  return { type: "scatter", uid, name: uid, x, y, hoverinfo: "skip", ...style };
}

/** @type {(uid: string, places: Place[], marker: object) => Trace} */
const markers = (uid, places, marker) =>
  trace(uid, places, { mode: "markers", marker: { opacity: 1, ...marker } });

/** @param {Place[][]} paths */
const joined = (paths) => paths.flatMap((path) => [...path, null]);

/** Like a highlighter pen, since a ring means a medoid. @param {Picture} picture */
function halos({ canvas, frame, explanation }) {
  const places = (explanation?.rows ?? frame.highlighted).map((row) => marks.placeOf(canvas, row));
  return markers("halos", places, {
    size: marks.isCloud(canvas) ? px(13) : 2.3 * marks.usualPointSize(canvas),
    color: colour("halo"),
    line: { width: marks.isCloud(canvas) ? px(1.5) : 0, color: colour("ink") },
  });
}

/** Dark enough for a washed-out projector. @param {Picture} picture */
function spokes(picture) {
  const lines = marks.spokeLines(picture);
  const line = { color: colour("spoke"), width: px(lines.length > 30 ? 1.5 : 2.25) };
  return trace("spokes", joined(lines), { mode: "lines", line });
}

/** @param {Picture} picture */
function trails(picture) {
  const { frame, lift } = picture;
  const moved = frame.trails.flatMap((path, position) =>
    path.length > 1 ? [{ path: path.map(lift), ink: marks.centerInk(picture, position) }] : [],
  );
  // A long trail marks only where it began.
  const size = moved.flatMap(({ path }) => [
    ...path.map((_, stop) => {
      const isMarked = !stop || (stop < path.length - 1 && path.length <= MOST_TRAIL_STOPS);
      return isMarked ? px(11) : 0;
    }),
    0,
  ]);
  const color = moved.flatMap(({ path, ink }) => Array(path.length + 1).fill(ink));
  const symbol = frame.medoids ? "circle" : "x";
  return trace("trails", joined(moved.map(({ path }) => path)), {
    mode: moved.length > MOST_TRAILS_WITH_STOPS ? "lines" : "lines+markers",
    line: { color: colour("ink"), width: px(2.5), dash: `${px(3)}px,${px(4)}px` },
    marker: { size, symbol, opacity: 1, color: colour("card"), line: { width: px(1.5), color } },
  });
}

/** @param {Picture} picture */
function links(picture) {
  const dash = picture.preview ? `${px(8)}px,${px(5)}px` : "solid";
  const line = { color: colour("accent"), width: px(4), dash };
  return trace("links", joined(marks.linkPaths(picture)), { mode: "lines", line });
}

/** @type {(clusters: number[], size: number | number[], outline: string) => object} */
const pointMarker = (clusters, size, outline) => ({
  size,
  symbol: clusters.map((id) => shapeOf(id).symbol),
  color: clusters.map(colourOf),
  line: { width: px(1), color: colour(outline) },
});

/** @param {Picture} picture */
function points(picture) {
  const { canvas, frame, labels } = picture;
  const rows = marks.rowsUpTo(canvas, marks.MOST_VECTOR_POINTS);
  const clusters = rows.map((row) => (labels ? frame.ids[labels[row]] : -1));
  const sizes = rows.map((row) => marks.pointSize(picture, row));
  const places = rows.map((row) => marks.placeOf(canvas, row));
  return markers("points", places, pointMarker(clusters, sizes, "card"));
}

/** The medoid that a previewed swap would replace. @param {Picture} picture */
function leaving(picture) {
  const { canvas, preview } = picture;
  return markers("leaving", preview ? [marks.placeOf(canvas, preview.out)] : [], {
    size: marks.centerSize(picture),
    color: UNFILLED,
    line: { width: px(1.5), color: colour("unassigned") },
  });
}

/** A medoid's own point, which a cloud would lose and a number line leaves below. @param {Picture} picture */
function cores(picture) {
  const { canvas, frame, centers } = picture;
  const color = frame.ids.map((_, position) => marks.centerFill(picture, position));
  const marker = pointMarker(frame.ids, marks.usualPointSize(canvas), "ink");
  return markers("cores", frame.medoids ? centers : [], { ...marker, color });
}

/** @param {Picture} picture */
function centers(picture) {
  const { canvas, frame, centers } = picture;
  // In a cloud of its own colour, a medoid needs a clearing.
  const inside = marks.isCloud(canvas) ? colour("card") : UNFILLED;
  return markers("centers", centers, {
    size: marks.centerSize(picture),
    symbol: frame.medoids ? "circle" : "x",
    color: frame.medoids ? inside : frame.ids.map((_, at) => marks.centerFill(picture, at)),
    line: { width: px(frame.medoids ? 3.5 : 2), color: colour("ink") },
  });
}

/** Over the centers, so that even a short pull shows. @param {Picture} picture */
function pulls(picture) {
  const moved = marks.pullsOf(picture).filter(({ hasMoved }) => hasMoved);
  return trace("pulls", joined(moved.map(({ from, to }) => [from, to])), {
    mode: "lines+markers",
    line: { color: colour("accent"), width: px(3.5) },
    marker: {
      size: moved.flatMap(() => [px(9), 0, 0]),
      opacity: 1,
      color: colour("card"),
      line: { width: px(3), color: colour("accent") },
    },
  });
}

/**
 * Unseen markers hold each label clear of what it names.
 * @param {string} uid
 * @param {import("./labels.js").PlacedLabel[]} labels
 */
function written(uid, labels) {
  // A margin of background, so that lines and clouds do not run through the text.
  const shadow = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ]
    .map(([x, y]) => `${px(1.5 * x)}px ${px(1.5 * y)}px ${px(1)}px ${colour("card")}`)
    .join();
  const places = labels.map(({ place }) => place);
  return trace(uid, places, {
    mode: "markers+text",
    marker: { size: labels.map(({ clearance }) => clearance), opacity: 0 },
    // Plotly never brings back a label that was once empty, so a hidden one is a space.
    text: labels.map(({ text, anchor }) => (anchor ? escaped(text) : " ")),
    textposition: labels.map(({ anchor }) => anchor ?? "top center"),
    textfont: {
      size: labels.map(({ size }) => size),
      color: labels.map((label) => label.colour),
      weight: uid === "names" ? 400 : 700,
      shadow,
    },
  });
}
