// The page's side of a session: what is on show, and the commands that change it.
//
// Commands run one after another, so ten presses of Step are ten steps. A change is never dropped;
// only going through the frames can be halted. Events: "state" when settings or data changed,
// "scene" for each new picture, "ahead" and "behind" when those next to it have arrived, "busy"
// and "idle" around commands, "halt", and "trouble" when a step could not be stored.

import { decoded, Outdated, Refusal } from "./api.js";
import { boot, t } from "./boot.js";
import { Scenes } from "./scenes.js";
import { afterPaint, newestWins, unlessAborted } from "./timing.js";
import { Trail } from "./trail.js";

/** @typedef {{id: string, scene: Scene, canvases: Canvas[]}} Seen the picture that was acted on */
/** @typedef {Fields | (() => Fields | Promise<Fields>)} Lazy a function is called when its turn comes */

const NEIGHBOURS = /** @type {const} */ ([
  ["ahead", 1],
  ["behind", -1],
]);

const requestId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
/** @param {Lazy} fields */
const resolved = (fields) => (typeof fields === "function" ? fields() : fields);

/** @param {State} state @param {string} tab */
const isOnTab = ({ display, runs }, tab) => display.tab === tab && runs.length === 1;
/** How many swaps there are to walk through. @param {State} state @param {Scene} scene */
const swapsIn = (state, scene) =>
  state.display.walk && isOnTab(state, "table") ? scene.runs[0].swaps : 0;

/** The refusal of an action whose picture has gone. */
export const stale = () => new Refusal(t("error.stale"), null, "stale");

export class Session extends EventTarget {
  // These two are set before the first event.
  state = /** @type {State} */ ({});
  scene = /** @type {Scene} */ ({});
  /** @type {Canvas[]} */
  canvases = [];
  /** How far the scene's table of swaps is filled in, unless it is whole. @type {Walk | null} */
  walk = null;
  trail = new Trail();

  #scenes = /** @type {Scenes} */ ({});
  #queue = Promise.resolve();
  #pending = 0;
  #halt = new AbortController();
  /** Settles when the change under way is on show. */
  #landing = Promise.resolve();
  #changes = 0;
  #isAsking = false;

  /** @param {import("./source.js").Source} source */
  constructor(source) {
    super();
    this.source = source;
    addEventListener("pagehide", () => this.state.id && this.#scenes.storeAtOnce());
  }

  /**
   * @param {string} type
   * @param {(detail: any) => unknown} listener
   */
  on(type, listener) {
    this.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /** @returns {Seen} */
  get seen() {
    return { id: this.state.id, scene: this.scene, canvases: this.canvases };
  }

  /** While it is, nothing may show what the next step brings. */
  get isPractising() {
    return this.#isAsking || isOnTab(this.state, "practice");
  }

  /** @param {boolean} isAsking whether a room is predicting the next step */
  setAsking(isAsking) {
    if (isAsking === this.#isAsking) return;
    this.#isAsking = isAsking;
    this.#emit("scene");
  }

  /** Whether Back would take a swap out of the table, rather than leave the frame. */
  get canWalkBack() {
    return this.walk ? this.walk.tried > 1 : swapsIn(this.state, this.scene) > 0;
  }

  /** @param {number} by */
  canStep(by) {
    if (by > 0) return Boolean(this.walk) || !this.scene.is_last;
    return this.canWalkBack || this.scene.index > 0;
  }

  /** Null if the length of the run is unknown, or is not to be told. */
  get lastIndex() {
    if (this.scene.is_last) return this.scene.index;
    return this.isPractising ? null : this.state.last_index;
  }

  get canUndo() {
    return this.state.can_undo || Boolean(this.trail.previous);
  }

  get canRedo() {
    return this.state.can_redo || Boolean(this.trail.next);
  }

  /**
   * A view of the frame on show. It rejects as `Outdated` if the session changed meanwhile, since
   * the reply may then be of either the old frame or the new.
   * @param {string} name
   * @param {Fields} [query]
   */
  async look(name, query) {
    const changes = this.#changes;
    const reply = this.source.view(this.state.id, name, { at: this.scene.index, ...query });
    await reply.catch(() => {});
    await this.landed();
    if (changes !== this.#changes) throw new Outdated();
    return reply;
  }

  /**
   * A view of the frame on show, to save or copy.
   * @param {string} name
   * @param {Fields} query
   */
  async file(name, query) {
    await this.landed();
    return this.source.file(this.state.id, name, { at: this.scene.index, ...query });
  }

  /**
   * Send something that leaves the session as it is, such as an answer to be marked.
   * @param {string} name
   * @param {Fields} body
   */
  request(name, body) {
    return this.source.post(this.state.id, name, body);
  }

  /**
   * Go to another session. Undo comes back.
   * @param {(source: import("./source.js").Source) => Promise<State>} opening
   * @param {() => boolean} [isWorthKeeping] whether Undo should stop at the session on show
   * @param {{walks?: boolean}} [options] whether to arrive at the first swap of a table
   */
  switchTo(opening, isWorthKeeping = () => true, { walks = false } = {}) {
    this.halt();
    return this.#command(() =>
      this.#land(
        () => opening(this.source),
        ({ id }) => {
          if (!this.state.id || id === this.state.id) return;
          this.trail.advance(isWorthKeeping() ? this.state.id : undefined);
        },
        walks,
      ),
    );
  }

  /** Go on to other data, with what still applies of the settings. @param {Lazy} body */
  loadData(body) {
    return this.switchTo(async () => this.request("data", await resolved(body)));
  }

  /**
   * @param {string} name
   * @param {Lazy} fields
   * @param {{seen?: Seen, thenFinish?: boolean}} [options] rows in `fields` are those of `seen`
   */
  change(name, fields = {}, { seen, thenFinish = false } = {}) {
    return this.#command(async (signal) => {
      if (seen && seen.id !== this.state.id) throw stale();
      const body = { seen: seen?.scene.data_key, ...(await resolved(fields)) };
      await this.#post(name, body, ({ scene }) => {
        if (scene.revision !== this.scene.revision) this.trail.advance();
      });
      if (thenFinish) await this.#travel(boot.max_frames, signal);
    });
  }

  /** @param {Lazy} changes */
  display(changes) {
    return this.#command(() =>
      this.#land(async () => this.request("display", await resolved(changes))),
    );
  }

  undo() {
    this.halt();
    return this.#command(async () => {
      const { id, can_undo: canUndo, lesson } = this.state;
      // A lesson's own edits are not the user's to take back.
      const isAtStart = !canUndo || (lesson && !lesson.is_changed);
      const { previous } = this.trail;
      if (isAtStart && previous) await this.#return(previous, () => this.trail.undo(id));
      else if (canUndo) await this.#post("undo", {}, () => this.trail.undo(null));
    });
  }

  redo() {
    this.halt();
    return this.#command(async () => {
      const { id, can_redo: canRedo } = this.state;
      const { next } = this.trail;
      if (next) await this.#return(next, () => this.trail.redo(id));
      else if (canRedo) await this.#post("redo", {}, () => this.trail.redo(null));
    });
  }

  /** A walk takes each swap in turn, and then shows the whole table. @param {1 | -1} by */
  stepBy(by) {
    return this.#command((signal) => {
      if (by > 0 ? !this.walk : !this.canWalkBack) {
        return this.#travel(this.scene.index + by, signal, { walks: by > 0 });
      }
      return this.#walkTo((this.walk?.tried ?? swapsIn(this.state, this.scene) + 1) + by, signal);
    });
  }

  beginWalk() {
    return this.#command((signal) => this.#walkTo(1, signal));
  }

  endWalk() {
    return this.#command((signal) => this.#walkTo(Infinity, signal));
  }

  goTo = newestWins((/** @type {number} */ index) =>
    this.#command((signal) => this.#travel(index, signal)),
  );

  finish() {
    return this.#command((signal) => this.#travel(boot.max_frames, signal));
  }

  /** Stay on the frame on show. Only frames that were shown are stored, so the source agrees. */
  halt() {
    this.#halt.abort();
    this.#halt = new AbortController();
    this.#emit("halt");
  }

  /** Resolves when no change is on its way. */
  landed() {
    return this.#landing;
  }

  /** Resolves when every command so far has run and is stored. */
  settled() {
    return this.#command(() => this.#scenes.stored);
  }

  /**
   * @param {string} type
   * @param {unknown} [detail]
   */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** @param {Scene} scene @param {number} tried */
  async #walkOf(scene, tried) {
    return tried <= swapsIn(this.state, scene) ? this.#scenes.walk(scene.index, tried) : null;
  }

  /** @param {number} tried @param {AbortSignal} signal */
  async #walkTo(tried, signal) {
    const walk = await unlessAborted(this.#walkOf(this.scene, tried), signal);
    if (walk === this.walk) return;
    this.walk = walk;
    this.#announceScene();
  }

  /** @param {(halt: AbortSignal) => Promise<void>} work */
  #command(work) {
    const { signal } = this.#halt;
    if (!this.#pending++) this.#emit("busy");
    const result = this.#queue
      .then(() => work(signal))
      .catch((error) => {
        if (error !== signal.reason) throw error;
      })
      .finally(() => --this.#pending || this.#emit("idle"));
    this.#queue = result.catch(() => {});
    return result;
  }

  /**
   * @param {string} name
   * @param {Fields} body
   * @param {(state: State) => void} [onArrival]
   */
  async #post(name, body, onArrival) {
    try {
      await this.#land(() => this.request(name, { ...body, request_id: requestId() }), onArrival);
    } catch (error) {
      // The one refusal that comes after its change.
      if (error instanceof Refusal && error.code === "unflushed") {
        await this.#land(() => this.source.state(this.state.id), onArrival);
      }
      throw error;
    }
  }

  /**
   * @param {string} id a session on the trail
   * @param {() => void} onArrival
   */
  async #return(id, onArrival) {
    try {
      await this.#land(() => this.source.state(id), onArrival);
    } catch (error) {
      this.trail.forget(id);
      throw error;
    }
  }

  /**
   * Show the state that a request gives.
   * @param {() => Promise<State>} request
   * @param {(state: State) => void} [onArrival] called just before
   */
  #land(request, onArrival, walks = false) {
    const landing = (async () => {
      await this.#scenes.stored;
      const state = await request();
      const canvases = await this.#canvasesOf(state, state.scene);
      const scenes = new Scenes(this.source, state, (error) => this.#emit("trouble", error));
      const walk =
        walks && swapsIn(state, state.scene) ? await scenes.walk(state.scene.index, 1) : null;
      onArrival?.(state);
      const isNew = state.id !== this.state.id;
      const isChanged = isNew || state.scene.revision !== this.scene.revision;
      const staysPut =
        !isChanged && canvases === this.canvases && state.scene.index === this.scene.index;
      if (isChanged) this.#changes++;
      Object.assign(this, { state, scene: state.scene, canvases });
      if (!staysPut || !swapsIn(state, state.scene)) this.walk = walk;
      this.#scenes = scenes;
      this.#emit("state", { isNew, entersLesson: isNew && Boolean(state.lesson) });
      this.#announceScene();
    })();
    this.#landing = landing.catch(() => {});
    return landing;
  }

  /**
   * @param {State} state
   * @param {Scene} scene
   * @returns {Promise<Canvas[]>}
   */
  async #canvasesOf({ id, display }, { data_key: key, index, runs }) {
    const isSame =
      key === this.scene.data_key && `${display.axes}` === `${this.state.display.axes}`;
    if (isSame) return this.canvases;
    const loading = runs.map(async (_, run) => {
      const canvas = await this.source.view(id, "canvas", { at: index, run });
      return { ...canvas, places: new Float64Array(decoded(canvas.places).buffer) };
    });
    return Promise.all(loading);
  }

  /**
   * A long way goes in stages, each of them shown, so that it can be watched and halted.
   * @param {number} target
   * @param {AbortSignal} signal
   * @param {{walks?: boolean}} [options] whether to arrive at the first swap of a table
   */
  async #travel(target, signal, { walks = false } = {}) {
    const index = Math.max(0, Math.min(target, boot.max_frames));
    if (index > this.scene.index && this.scene.is_last) await this.#walkTo(Infinity, signal);
    while (index < this.scene.index || (index > this.scene.index && !this.scene.is_last)) {
      signal.throwIfAborted();
      const isNear = index <= this.scene.index + 1;
      const coming = isNear ? this.#scenes.at(index) : this.#scenes.toward(index);
      const scene = await unlessAborted(coming, signal);
      if (scene.revision !== this.scene.revision) {
        await this.#post("step", { to: scene.index }); // another tab has changed the session
        continue;
      }
      const canvases = await unlessAborted(this.#canvasesOf(this.state, scene), signal);
      const walk = walks ? await unlessAborted(this.#walkOf(scene, 1), signal) : null;
      Object.assign(this, { scene, canvases, walk });
      if (scene.is_last) this.state.last_index = scene.index;
      this.#scenes.store(scene);
      this.#announceScene();
    }
  }

  async #announceScene() {
    const { scene, walk } = this;
    const isPresent = () => this.scene === scene && this.walk === walk;
    this.#emit("scene");
    await afterPaint();
    if (!isPresent()) return;
    // If any of this fails, the step itself will ask again, and report.
    try {
      if (walk) return void (await this.#walkOf(scene, walk.tried + 1));
      for (const [event, by] of NEIGHBOURS) {
        if (!this.canStep(by) || scene.index + by < 0) continue;
        const near = await this.#scenes.at(scene.index + by);
        if (!isPresent()) return;
        this.#emit(event, near);
        if (by > 0) await this.#walkOf(near, 1);
      }
    } catch {}
  }
}
