// A form that starts long work, shows its progress and can cancel it.

import { follow } from "../api.js";
import { find } from "../dom.js";
import { attempt } from "../notices.js";

// Up to this many points the answer is there at once, so opening the tab is request enough.
const MOST_POINTS_UNASKED = 400;

/** @template Result */
export class Job {
  /** @type {Result | null} */
  result = null;
  #subject = "";
  #abort = new AbortController();

  /**
   * @param {import("../session.js").Session} session
   * @param {HTMLFormElement} form its fields are the query
   * @param {{route: string, query?: Fields, onChange: () => void}} options
   */
  constructor(session, form, options) {
    this.session = session;
    this.form = form;
    this.options = options;
    this.progress = find(`#${form.id}-progress`);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.run();
    };
    find("button", HTMLElement, this.progress).onclick = () => this.#abort.abort();
    session.on("interrupt", () => this.#abort.abort());
  }

  /**
   * Say what the result depends on. When that changes, the old one is dropped.
   * @param {unknown[]} settings
   */
  concern(settings) {
    const { state, canvases } = this.session;
    const { metric, p, standardize } = state.runs[0];
    const checksum = canvases[0].is_true
      ? canvases[0].places.reduce((sum, x, i) => sum + x * (i + 1), 0)
      : state.size;
    const subject = JSON.stringify([state.id, checksum, metric, p, standardize, ...settings]);
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.#abort.abort();
    this.result = null;
    this.options.onChange();
    if (state.size <= MOST_POINTS_UNASKED && state.size >= state.runs[0].k) this.run();
  }

  async run() {
    this.#abort.abort();
    this.#abort = new AbortController();
    const { signal } = this.#abort;
    const { route, query, onChange } = this.options;
    const bar = find("progress", HTMLProgressElement, this.progress);
    bar.removeAttribute("value");
    this.progress.hidden = false;
    const fields = {
      ...query,
      ...Object.fromEntries(new FormData(this.form)),
      at: this.session.scene.index,
    };
    await attempt(this.form, async () => {
      try {
        this.result = await follow(this.session.path(route), { query: fields, signal }, (share) => {
          bar.value = share;
        });
        onChange();
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    });
    if (signal === this.#abort.signal) this.progress.hidden = true;
  }
}
