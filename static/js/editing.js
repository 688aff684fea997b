// Changes to the points and the start, however they were asked for: by pointer or by typing.

import { ask } from "./api.js";
import { boot, t } from "./boot.js";
import { placeOf } from "./plot/traces.js";
import { newestWins } from "./timing.js";

const SPRAY_PIXELS = 26;
const MOST_LIVE_POINTS = 3000;

export class Editor extends EventTarget {
  tool = "add";
  /** @type {{run: number, places: Place[]} | null} centers placed so far, while placing */
  placing = null;
  /** @type {object | null} identifies the drag under way, so that a late preview is dropped */
  #drag = null;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   */
  constructor(session, stage) {
    super();
    this.session = session;
    this.stage = stage;
    session.on("scene", () => this.stopPlacing());
  }

  get canEdit() {
    return this.session.canvases.every((canvas) => canvas.is_editable);
  }

  /** @param {Place} place */
  #coordinates = (place) => (this.session.canvases[0].is_line ? [place[0]] : place);

  /** @param {Place[]} places */
  add(places) {
    return this.#change({ add: places.map(this.#coordinates) });
  }

  /** @param {number[]} rows */
  erase(rows) {
    return this.#change({ remove: rows });
  }

  /**
   * @param {number} row
   * @param {Place} place
   */
  move(row, place) {
    this.#drag = null;
    return this.#change({ move: [{ row, to: this.#coordinates(place) }] });
  }

  /**
   * A few points scattered around a pixel.
   * @param {import("./plot/viewport.js").Projection} view
   * @param {Place} pixel
   * @param {number} count
   */
  sprayed(view, [x, y], count) {
    return Array.from({ length: count }, () => {
      const radius = (SPRAY_PIXELS / 1.5) * Math.sqrt(-2 * Math.log(1 - Math.random()));
      const angle = 2 * Math.PI * Math.random();
      return view.toRoundPlace([x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
    });
  }

  /**
   * While two finished runs are compared, show where both would end with the point there.
   * @param {number} row
   * @param {Place} place
   */
  follow(row, place) {
    if (!this.#showsResults || this.session.state.size > MOST_LIVE_POINTS) return;
    this.#drag ??= {};
    this.#preview(this.#drag, row, place);
  }

  abandon() {
    this.#drag = null;
    this.stage.show();
  }

  /** @param {number} run */
  startPlacing(run) {
    this.placing = { run, places: [] };
    this.#prompt();
  }

  stopPlacing() {
    if (!this.placing) return;
    if (this.session.canvases[this.placing.run]) this.stage.caption(this.placing.run);
    this.placing = null;
    this.dispatchEvent(new Event("placing"));
  }

  /** @param {Place} place */
  async placeCenter(place) {
    if (!this.placing) return;
    const { run, places } = this.placing;
    places.push(place);
    if (places.length < this.#centersWanted(run)) return this.#prompt();
    this.stopPlacing();
    await this.startFrom(run, places);
  }

  /**
   * Where a start must be made of points, each place gives way to the nearest one that is free.
   * @param {number} run
   * @param {Place[]} places
   */
  startFrom(run, places) {
    const canvas = this.session.canvases[run];
    const { starts } = boot.algorithms[this.session.state.runs[run].algorithm];
    /** @type {Fields} */
    let start = { centers: places.map(this.#coordinates) };
    if (!starts.includes("centers") || !canvas.is_editable) {
      const rows = new Set(Array(canvas.places.length / 2).keys());
      const indices = places.map(([x, y]) => {
        const away = (/** @type {number} */ row) =>
          Math.hypot(placeOf(canvas, row)[0] - x, placeOf(canvas, row)[1] - y);
        const nearest = [...rows].reduce(
          (best, row) => (away(row) < away(best) ? row : best),
          [...rows][0] ?? 0,
        );
        rows.delete(nearest);
        return nearest;
      });
      start = { indices };
    }
    return this.session.change("settings", run ? { rival: { start } } : { start });
  }

  /** @param {number} run */
  #centersWanted(run) {
    const { algorithm, k } = this.session.state.runs[run];
    return boot.algorithms[algorithm].always_seeds ? 1 : k;
  }

  #prompt() {
    if (!this.placing) return;
    const { run, places } = this.placing;
    this.stage.caption(
      run,
      t("ui.place_centers", { number: places.length + 1, k: this.#centersWanted(run) }),
    );
    this.dispatchEvent(new Event("placing"));
  }

  get #showsResults() {
    const { scene } = this.session;
    return scene.runs.length > 1 && scene.index > 0;
  }

  /** @param {Fields} changes */
  async #change(changes) {
    const { session } = this;
    const showsResults = this.#showsResults && (session.scene.is_last || "move" in changes);
    await session.change("points", changes).catch((error) => {
      this.abandon();
      throw error;
    });
    if (showsResults) await session.finish();
  }

  #preview = newestWins(
    async (/** @type {object} */ drag, /** @type {number} */ row, /** @type {Place} */ place) => {
      const { session } = this;
      const body = { at: session.scene.index, move: [{ row, to: this.#coordinates(place) }] };
      const call = { query: { view: "page" }, body };
      const state = await ask(session.path("preview"), call).catch(() => null);
      if (!state || drag !== this.#drag) return;
      const places = session.canvases[0].places.slice();
      places.set(session.canvases[0].is_line ? [place[0]] : place, 2 * row);
      this.stage.glimpse(state.scene, { ...session.canvases[0], places });
    },
  );
}
