// Centers glide from where they were. Plotly has already drawn the true picture, and the motion
// is only an offset that runs down to nothing, so nothing waits for it and it can be cut short.

const GLIDE_MILLISECONDS = 550;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Glider {
  /** @type {Map<number, Place>} */
  #places = new Map();
  /** @type {Animation[]} */
  #motions = [];

  /** @param {HTMLElement} plot */
  constructor(plot) {
    this.plot = plot;
  }

  forget() {
    this.#places.clear();
  }

  /**
   * @param {number[]} ids
   * @param {Place[]} centers
   * @param {import("./viewport.js").Projection} view
   */
  arrive(ids, centers, view) {
    const before = this.#places;
    this.#places = new Map(ids.map((id, position) => [id, centers[position]]));
    if (String([...before]) === String([...this.#places])) return;
    for (const motion of this.#motions.splice(0)) motion.cancel();
    if (stillness.matches || !before.size) return;

    // These class names are Plotly's own; a browser test watches over them.
    const markers = this.plot.querySelectorAll(".tracecenters .point");
    const numbers = this.plot.querySelectorAll(".tracecenters .textpoint");
    const timing = { duration: GLIDE_MILLISECONDS, easing: "ease-in-out" };
    ids.forEach((id, position) => {
      const to = view.toPixel(centers[position]);
      const old = before.get(id);
      const from = old ? view.toPixel(old) : to;
      if (old && String(from) === String(to)) return;
      const translate = [`${from[0] - to[0]}px ${from[1] - to[1]}px`, "0 0"];
      for (const part of [markers[position], numbers[position]]) {
        if (part)
          this.#motions.push(part.animate(old ? { translate } : { opacity: [0, 1] }, timing));
      }
    });
    const spokes = this.plot.querySelector(".tracespokes");
    if (spokes)
      this.#motions.push(spokes.animate([{ opacity: 0 }, { opacity: 0, offset: 0.7 }, {}], timing));
  }
}
