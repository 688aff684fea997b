// Choosing an example, a generated cloud or a lesson.

import { boot } from "../boot.js";
import { field, find, findAll } from "../dom.js";
import { attempt, onPress } from "../notices.js";
import { openExercise } from "./practice.js";

/** @param {import("../session.js").Session} session */
export function connectDataMenu(session) {
  const menu = find("#data", HTMLSelectElement);
  const form = find("#generator", HTMLFormElement);

  /** @param {string} shape */
  function generate(shape) {
    const numbers = [...new FormData(form)].map(([name, value]) => [name, Number(value)]);
    const { runs, origin, display } = session.state;
    const { algorithm, metric, p, k } = runs[0];
    const sizeOnly = shape === origin && field(form, "groups").value === form.dataset.groups;
    form.dataset.groups = field(form, "groups").value;
    // The method stays, so that one shape after another can be tried on it.
    const kept = boot.shapes.includes(origin ?? "")
      ? { algorithm, metric, p, ...(sizeOnly && { k }) }
      : {};
    const generator = { shape, ...Object.fromEntries(numbers) };
    return session.open("sessions", { generator, ...kept, display: { regions: display.regions } });
  }

  function showOrigin() {
    menu.value = session.state.origin ?? (session.state.lesson ? "lesson" : "own");
    if (!menu.value) menu.value = "own";
    find("#generate").hidden = !boot.shapes.includes(menu.value);
  }

  menu.onchange = async () => {
    const choice = menu.value;
    if (choice === "load") find("#load").click();
    else if (choice === "exercise") await attempt(menu, () => openExercise(session));
    else if (boot.shapes.includes(choice)) await attempt(menu, () => generate(choice));
    else await attempt(menu, () => session.open("sessions", { example: choice }));
    if (menu.value === choice) showOrigin();
  };
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => attempt(form, () => generate(menu.value));
  session.on("state", ({ isNew }) => {
    showOrigin();
    if (isNew && boot.shapes.includes(menu.value))
      field(form, "size").value = String(session.state.size);
  });
}

/** @param {import("../session.js").Session} session */
export function connectLessons(session) {
  const [previous, next] = ["#lesson-previous", "#lesson-next"].map((id) =>
    find(id, HTMLButtonElement),
  );
  /** @type {(name: string | undefined, part: number) => Promise<void>} */
  const open = (name, part) => session.open("sessions", { lesson: { name, part } });
  /** @param {number} by */
  const turn = (by) => open(session.state.lesson?.name, (session.state.lesson?.part ?? 0) + by);

  for (const button of findAll("[data-lesson]"))
    onPress(button, () => open(button.dataset.lesson, 0));
  onPress(previous, () => turn(-1));
  onPress(next, () => turn(1));
  onPress(find("#lesson-close"), () => session.display({ lesson: null }));
  session.on("state", () => {
    const { lesson } = session.state;
    find("#lesson").hidden = !lesson;
    if (!lesson) return;
    find("#lesson-title").textContent = `${lesson.title} ${lesson.part + 1}/${lesson.parts}`;
    find("#lesson-text").textContent = lesson.text;
    previous.disabled = !lesson.part;
    next.disabled = lesson.part + 1 === lesson.parts;
  });
}
