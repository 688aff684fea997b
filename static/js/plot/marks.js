// The sizes and places of what a plot shows, which its traces, labels and pointer share.

import { colour, colourOf } from "./palette.js";
import { px } from "./scale.js";

export const MOST_VECTOR_POINTS = 100;
const MOST_SPOKES = 60;
const MOST_NAMED = 32;
const MOST_NUMBERED = 15;
const MOST_LARGE_CENTERS = 15;

/**
 * @typedef {object} Picture
 * @property {Canvas} canvas
 * @property {RunFrame} frame
 * @property {Explanation | null} explanation
 * @property {SwapPreview | null} preview
 * @property {Place[]} centers
 * @property {(place: Place) => Place} lift where a center at that place is drawn
 * @property {Uint8Array | null} labels
 * @property {Uint8Array | null} sizes
 * @property {Uint32Array | null} tints each point's own colour, in place of its cluster's
 * @property {import("./viewport.js").Projection} view
 */

/**
 * @param {Canvas} canvas
 * @param {number} row
 * @returns {Place}
 */
export const placeOf = ({ places }, row) => [places[2 * row], places[2 * row + 1]];

/**
 * @param {Canvas} canvas
 * @param {number} row
 */
export const nameOf = ({ names }, row) => names?.[row] ?? String(row);

/** Every row, or none if there are more than `most`. @type {(canvas: Canvas, most: number) => number[]} */
export const rowsUpTo = ({ places }, most) =>
  places.length / 2 > most ? [] : [...Array(places.length / 2).keys()];

/** @param {Canvas} canvas */
export const namedRows = (canvas) => rowsUpTo(canvas, canvas.names ? MOST_NAMED : MOST_NUMBERED);

/** @param {Canvas} canvas */
export const usualPointSize = (canvas) =>
  px(canvas.places.length / 2 <= MOST_NUMBERED && !canvas.is_line ? 16 : 11);

/** @type {(picture: Picture, row: number) => number} */
export const pointSize = ({ canvas, sizes }, row) =>
  usualPointSize(canvas) * (sizes ? 0.4 + sizes[row] / 130 : 1);

/** A mean is a cross, and a medoid a ring around its point. @param {{canvas: Canvas, frame: RunFrame}} subject */
export const centerSize = ({ canvas, frame }) =>
  frame.medoids
    ? usualPointSize(canvas) + px(15)
    : px(frame.ids.length > MOST_LARGE_CENTERS ? 14 : 19);

/** @type {(picture: Picture, position: number) => string} */
export const centerFill = ({ frame, tints }, position) =>
  tints ? `rgb(${frame.palette?.colours[position]})` : colourOf(frame.ids[position]);

/** For lines and words, which a photo's own colours might hide. @type {(picture: Picture, position: number) => string} */
export const centerInk = ({ frame, tints }, position) =>
  tints ? colour("ink") : colourOf(frame.ids[position]);

/** @param {Picture} picture @returns {Place[][]} */
export const spokeLines = ({ canvas, centers, labels }) =>
  labels
    ? rowsUpTo(canvas, MOST_SPOKES).map((row) => [placeOf(canvas, row), centers[labels[row]]])
    : [];

/** The measured distances, or the way that a previewed swap would go. @param {Picture} picture @returns {Place[][]} */
export const linkPaths = ({ canvas, explanation, preview }) =>
  preview
    ? [[placeOf(canvas, preview.out), placeOf(canvas, preview.in)]]
    : (explanation?.links.map((link) => link.path) ?? []);

/** Where the centers were before the latest edit. @param {Picture} picture */
export const pullsOf = ({ frame, explanation, preview, centers, lift }) =>
  (explanation || preview ? [] : frame.pulls).map(({ position, origin, text }) => ({
    from: lift(origin),
    to: centers[position],
    text,
    hasMoved: text !== "0",
  }));

/** @param {Canvas} canvas */
export const isCloud = ({ places }) => places.length / 2 > MOST_VECTOR_POINTS;
