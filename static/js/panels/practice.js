// The Practice tab: predict the next step, and have the server mark it.

import { ask } from "../api.js";
import { t } from "../boot.js";
import { field, find, findAll, make, unbroken } from "../dom.js";
import { attempt, onPress } from "../notices.js";
import { freshSeed } from "./settings.js";

/** @typedef {{label: string, options: [string, string][] | null}} Part */
/** @typedef {{correct: boolean, expected: string, working: string | null}} Mark */

/** @param {import("../session.js").Session} session */
export function openExercise(session) {
  const { algorithm, metric, p, k } = session.state.runs[0];
  const settings = { algorithm, metric, p, k: k === 3 ? 3 : 2 };
  return session.open("sessions", {
    ...settings,
    exercise: { seed: freshSeed() },
    display: { tab: "practice" },
  });
}

/** @param {import("./tabs.js").Tabs} tabs */
export function connectPractice(tabs) {
  const { session } = tabs;
  const form = find("#practice", HTMLFormElement);
  const [check, verdict] = [find("#check"), find("#verdict")];
  const keyNow = () => `${session.scene.revision} ${session.scene.index}`;
  let asked = "";

  tabs.on("practice", async () => {
    const key = keyNow();
    if (key === asked) return; // back from another tab, with answers half typed
    check.hidden = true;
    /** @type {{prompt: string | null, parts: Part[]}} */
    const { prompt, parts } = await session.look("question");
    if (key !== keyNow()) return;
    asked = key;
    const excuse = session.scene.is_last && session.scene.index ? "ui.run_over" : "ui.no_question";
    find("#prompt").replaceChildren(...unbroken(prompt ?? t(excuse)));
    find("#parts").replaceChildren(...parts.map(partField));
    verdict.textContent = "";
    check.hidden = !parts.length;
  });

  async function mark() {
    const [key, rows] = [asked, findAll(".part", form)];
    const answers = rows.map((_, position) => field(form, `part-${position}`).value);
    const body = { at: session.scene.index, answers };
    /** @type {{parts: Mark[]}} */
    const { parts } = await ask(session.path("answer"), { body });
    if (key !== keyNow()) return;
    parts.forEach(({ correct, expected, working }, position) => {
      const text = correct ? `✓ ${t("ui.right")}` : `✗ ${t("ui.wrong", { expected })} ${working}`;
      rows[position].querySelector(".right, .wrong")?.remove();
      rows[position].append(make("span", { className: correct ? "right" : "wrong" }, text));
    });
    const right = parts.filter((part) => part.correct).length;
    verdict.textContent =
      right === parts.length
        ? t("ui.all_right")
        : t("ui.some_right", { right, count: parts.length });
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(check, mark);
  };
  onPress(find("#new-exercise"), () => openExercise(session));
}

/**
 * @param {Part} part
 * @param {number} position
 */
function partField({ label, options }, position) {
  const name = `part-${position}`;
  if (!options) {
    const input = make("input", {
      name,
      id: name,
      required: true,
      autocomplete: "off",
      inputMode: "text",
    });
    return make("div", { className: "part" }, make("label", { htmlFor: name }, label), input);
  }
  const radios = options.map(([value, text]) =>
    make("label", {}, make("input", { type: "radio", name, value, required: true }), text),
  );
  const group = { className: "part", role: "radiogroup", ariaLabel: label };
  return make("div", group, make("span", {}, label), ...radios);
}
