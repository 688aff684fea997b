// Where points' names go.

/**
 * For each name, the first side of its point on which it hits nothing; none if all are taken.
 * @param {string[]} names
 * @param {Place[]} pixels
 * @param {Place[]} centers
 * @param {Uint8Array | null} labels
 */
export function nameSides(names, pixels, centers, labels) {
  /** @typedef {{x: number, y: number, width: number, height: number}} Box half sizes */
  /** @type {(radius: number) => (pixel: Place) => Box} */
  const around =
    (radius) =>
    ([x, y]) => ({ x, y, width: radius, height: radius });
  const taken = [...pixels.map(around(7)), ...centers.map(around(12.5))];
  /** @type {(a: Box, b: Box) => boolean} */
  const meet = (a, b) =>
    Math.abs(a.x - b.x) < a.width + b.width && Math.abs(a.y - b.y) < a.height + b.height;
  return pixels.map(([x, y], row) => {
    const size = { width: 2 + 6 * names[row].length, height: 9 };
    const sides = {
      "top center": { x, y: y - 22, ...size },
      "middle right": { x: x + 14 + size.width, y, ...size },
      "middle left": { x: x - 14 - size.width, y, ...size },
      "bottom center": { x, y: y + 22, ...size },
    };
    const order = Object.entries(sides);
    // A name above the point would sit on a spoke that leaves upwards.
    const [centerX, centerY] = labels ? centers[labels[row]] : [x, y];
    const free = (2 * (y - centerY) > Math.abs(x - centerX) ? order.reverse() : order).find(
      ([, box]) => !taken.some((other) => meet(box, other)),
    );
    if (free) taken.push(free[1]);
    return free?.[0];
  });
}
