// What is written on a plot: the names of points and centers, and remarks on them.

import { t } from "../boot.js";
import { numberText } from "../numbers.js";
import { Labeller, shortened } from "./labels.js";
import * as marks from "./marks.js";
import { centerName, colour, colourOf } from "./palette.js";
import { px } from "./scale.js";

const MOST_NAMED_CENTERS = 20;
const MOST_MEASURED_PULLS = 5;

/** @typedef {import("./marks.js").Picture} Picture */
/** @typedef {import("./labels.js").Label} Label */

/** @param {Picture} picture */
export function wordsOn(picture) {
  const { canvas, frame, centers, preview, view } = picture;
  const ringed = preview ? [...centers, marks.placeOf(canvas, preview.out)] : centers;
  const centerSize = marks.centerSize(picture) + px(4);
  /** @type {[Place, number][]} */
  const markers = marks
    .rowsUpTo(canvas, marks.MOST_VECTOR_POINTS)
    .map((row) => [marks.placeOf(canvas, row), marks.pointSize(picture, row)]);
  for (const place of ringed) markers.push([place, centerSize]);
  const lines = [...marks.spokeLines(picture), ...marks.linkPaths(picture)];
  const trails = frame.trails.map((path) => path.slice(-2).map(picture.lift));
  const labeller = new Labeller(view, markers, [...lines, ...trails].flatMap(legsOf));

  /** @param {number} row */
  function at(row) {
    const place = marks.placeOf(canvas, row);
    const isRinged = ringed.some((center) => String(center) === String(place));
    return { place, clearance: isRinged ? centerSize * 0.85 : marks.pointSize(picture, row) };
  }
  const names = marks.namedRows(canvas).map((row) => ({
    ...at(row),
    // On a number line a row's number would pass for its value.
    text:
      canvas.is_line && !canvas.names
        ? numberText(canvas.places[2 * row])
        : shortened(marks.nameOf(canvas, row)),
    colour: colour("ink"),
    size: px(19),
    isOptional: true,
  }));
  // A photo's centers are told by their own colours.
  const named = picture.tints || centers.length > MOST_NAMED_CENTERS ? [] : centers;
  const badges = named.map((place, position) => ({
    place,
    clearance: centerSize * 0.85,
    text: `${centerName(frame.ids[position])} ${medoidName(picture, position)}`.trim(),
    // Its own colour would be lost among a cloud's points.
    colour: marks.isCloud(canvas) ? colour("ink") : colourOf(frame.ids[position]),
    size: px(medoidName(picture, position) ? 19 : 24),
  }));
  const changes = (preview?.changes ?? []).map(([row, change, text]) =>
    remark(at(row), text, change < 0 ? "good" : "bad"),
  );
  const remarks = [...changes, ...lengths(picture), ...pullRemarks(picture, centerSize)];
  /** @param {Label[]} labels */
  const placed = (labels) => labels.map((label) => labeller.place(label));
  return { names: placed(names), badges: placed(badges), remarks: placed(remarks) };
}

/**
 * Where there are too many points to name them all, a medoid still shows its name.
 * @type {(picture: Picture, position: number) => string}
 */
function medoidName({ canvas, frame, preview }, position) {
  const row = frame.medoids?.[position];
  if (row === undefined || !canvas.names || marks.namedRows(canvas).length) return "";
  const isReplaced = preview && row === preview.out;
  return shortened(canvas.names[isReplaced ? preview.in : row]);
}

/** @param {Place[]} path */
const legsOf = (path) => path.slice(1).map((end, leg) => [path[leg], end]);

/** @type {(where: {place: Place, clearance: number}, text: string, tone: string) => Label} */
const remark = (where, text, tone) => ({ ...where, text, colour: colour(tone), size: px(19) });

/** @param {Picture} picture */
function lengths({ explanation, preview }) {
  return (preview ? [] : (explanation?.links ?? [])).map(({ path, text }) => {
    const [from, to] = [path[Math.floor((path.length - 1) / 2)], path[Math.floor(path.length / 2)]];
    /** @type {Place} */
    const place = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    return remark({ place, clearance: px(6) }, text, "accent");
  });
}

/** @type {(picture: Picture, clearance: number) => Label[]} */
function pullRemarks(picture, clearance) {
  const pulls = marks.pullsOf(picture);
  return (pulls.length > MOST_MEASURED_PULLS ? [] : pulls).map(({ to, text, hasMoved }) => {
    const words = hasMoved ? t("ui.pulled", { distance: text }) : t("ui.unmoved");
    return remark({ place: to, clearance }, words, "accent");
  });
}
