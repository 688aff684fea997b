// Where points' names go.

const LONGEST_NAME = 14;

/** The whole name shows on pointing at it. @param {string} name */
export const shortened = (name) =>
  [...name].length > LONGEST_NAME ? `${[...name].slice(0, LONGEST_NAME - 1).join("")}…` : name;

/** A Chinese character is about as wide as two letters. @param {string} name */
const halfWidth = (name) =>
  2 + [...name].reduce((sum, sign) => sum + (sign > "\u2e7f" ? 10 : 6), 0);

/**
 * For each name, the first side of its point on which it hits nothing; none if all are taken.
 * @param {string[]} names
 * @param {Place[]} places
 * @param {number[]} markerSizes
 * @param {import("./traces.js").Picture} picture
 */
export function nameSides(names, places, markerSizes, { view, labels, centers: centerPlaces }) {
  const [pixels, centers] = [places, centerPlaces].map((all) =>
    all.map((place) => view.toPixel(place)),
  );
  /** @typedef {{x: number, y: number, width: number, height: number}} Box half sizes */
  /** @type {(radius: number) => (pixel: Place) => Box} */
  const around =
    (radius) =>
    ([x, y]) => ({ x, y, width: radius, height: radius });
  const taken = [...pixels.map(around(7)), ...centers.map(around(12.5))];
  /** @type {(a: Box, b: Box) => boolean} */
  const meet = (a, b) =>
    Math.abs(a.x - b.x) < a.width + b.width && Math.abs(a.y - b.y) < a.height + b.height;
  /** @type {(box: Box) => boolean} */
  const isInside = ({ x, y, width, height }) =>
    view.covers([x - width, y - height]) && view.covers([x + width, y + height]);
  return pixels.map(([x, y], row) => {
    const size = { width: halfWidth(names[row]), height: 9 };
    const gap = Math.max(13, markerSizes[row] / 1.6 + 2);
    const sides = {
      "top center": { x, y: y - gap - size.height, ...size },
      "middle right": { x: x + gap + size.width, y, ...size },
      "middle left": { x: x - gap - size.width, y, ...size },
      "bottom center": { x, y: y + gap + size.height, ...size },
    };
    const order = Object.entries(sides);
    // A name above the point would sit on a spoke that leaves upwards.
    const [centerX, centerY] = labels ? centers[labels[row]] : [x, y];
    const free = (2 * (y - centerY) > Math.abs(x - centerX) ? order.reverse() : order).find(
      ([, box]) => isInside(box) && !taken.some((other) => meet(box, other)),
    );
    if (free) taken.push(free[1]);
    return free?.[0];
  });
}
