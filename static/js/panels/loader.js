// Loading a file or pasted text, with a preview of what was understood.

import { ask, Refusal } from "../api.js";
import { boot, t } from "../boot.js";
import { field, find, make } from "../dom.js";
import { onPress } from "../notices.js";

const TYPING_PAUSE_MILLISECONDS = 250;
const NO_COLUMN = -1;
const ROLES = ["use", "name", "class", "skip"];

/**
 * @param {Blob} file
 * @param {Fields} options
 * @returns {Promise<Reading>}
 */
export async function upload(file, options) {
  if (file.size > boot.max_upload_bytes) {
    throw new Refusal(t("ui.too_large", { limit: boot.max_upload_bytes / 2 ** 20 }));
  }
  const body = new FormData();
  // Read now: a folder, or a file that has since changed, would look like a lost connection.
  const content = await file.arrayBuffer().catch(() => new ArrayBuffer(0));
  body.set("file", new Blob([content]), "data");
  body.set("options", JSON.stringify(options));
  return ask("datasets", { query: { view: "page" }, body });
}

/** @param {import("../session.js").Session} session */
export function connectLoader(session) {
  const dialog = find("#loader", HTMLDialogElement);
  const pasted = find("#pasted", HTMLTextAreaElement);
  const picker = find("#data-file", HTMLInputElement);
  const form = find("#read-form", HTMLFormElement);
  const [use, problem] = [find("#use-data", HTMLButtonElement), find("#loader-error")];
  let file = new Blob();
  /** @type {Reading | null} */
  let reading = null;
  /** The columns' uses, once the user has chosen any. @type {Fields} */
  let roles = {};
  let reads = 0;

  async function read() {
    const attempt = ++reads;
    const known = file instanceof File ? {} : { encoding: "utf-8" };
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    const options = Object.fromEntries(
      chosen.map(([name, value]) => [name, name === "header" ? value === "true" : value]),
    );
    use.disabled = true;
    dialog.ariaBusy = "true";
    const outcome = await upload(file, { ...known, ...options, ...roles }).catch((error) => error);
    if (attempt !== reads) return;
    dialog.ariaBusy = null;
    problem.hidden = !(outcome instanceof Error);
    if (outcome instanceof Refusal) {
      problem.textContent = outcome.message;
      find("#understood").hidden = !("columns" in roles);
      if (outcome.field && form.elements.namedItem(outcome.field))
        find("#read-options", HTMLDetailsElement).open = true;
    } else if (outcome instanceof Error) {
      throw outcome;
    } else {
      reading = outcome;
      showReading(outcome, form);
      use.disabled = false;
    }
  }

  /** @param {Blob} source */
  async function begin(source) {
    file = source;
    roles = {};
    form.reset();
    field(form, "sheet").replaceChildren();
    if (source instanceof File) pasted.value = "";
    if (!dialog.open) dialog.showModal();
    await read();
    if (document.activeElement !== pasted) use.focus();
  }

  let timer = 0;
  pasted.oninput = () => {
    clearTimeout(timer);
    use.disabled = true;
    timer = setTimeout(
      () => pasted.value.trim() && begin(new Blob([pasted.value])),
      TYPING_PAUSE_MILLISECONDS,
    );
  };
  picker.onclick = () => {
    picker.value = "";
  };
  picker.onchange = () => picker.files?.[0] && begin(picker.files[0]);
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => {
    roles = {};
    read();
  };
  find("#preview").onchange = (event) => {
    roles = rolesChosen(/** @type {HTMLSelectElement} */ (event.target));
    read();
  };
  onPress(find("#load"), () => dialog.showModal());
  onPress(use, async () => {
    if (!reading) return;
    await session.open("sessions", {
      dataset: reading.id,
      k: Math.min(3, Math.ceil(reading.size / 2)),
    });
    dialog.close();
  });

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const dropped = event.dataTransfer?.files[0];
    if (!dropped) return;
    event.preventDefault();
    if (dropped.name.endsWith(".json"))
      dispatchEvent(new CustomEvent("session-file", { detail: dropped }));
    else begin(dropped);
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    if (!text?.trim() || /** @type {Element} */ (event.target).matches("input, textarea")) return;
    event.preventDefault();
    pasted.value = text;
    begin(new Blob([text]));
  });
}

/** Only one column can hold the names, and one the classes. @param {HTMLSelectElement} changed */
function rolesChosen(changed) {
  const selects = [...find("#preview").querySelectorAll("select")];
  /** @param {string} role */
  const having = (role) =>
    selects.flatMap((select, column) => (select.value === role ? [column] : []));
  /** @param {string} role */
  const only = (role) =>
    changed.value === role ? selects.indexOf(changed) : (having(role)[0] ?? NO_COLUMN);
  return { columns: having("use"), name_column: only("name"), class_column: only("class") };
}

/**
 * @param {Reading} reading
 * @param {HTMLFormElement} form
 */
function showReading(reading, form) {
  const { options, size, columns, skipped, sheets } = reading;
  const isMatrix = options.kind === "matrix";
  find("#understood").hidden = false;
  find("#loader-summary").textContent = t(isMatrix ? "ui.understood_matrix" : "ui.understood", {
    size,
    columns: columns.join(", "),
  });

  const roles = reading.headings.map((_, column) => {
    if (options.columns?.includes(column)) return "use";
    return column === options.name_column
      ? "name"
      : column === options.class_column
        ? "class"
        : "skip";
  });
  const headings = reading.headings.map((heading, column) => {
    const choices = ROLES.map(
      (role) => new Option(t(`ui.role.${role}`), role, false, role === roles[column]),
    );
    const select = make(
      "select",
      { id: `role-${column}`, ariaLabel: t("ui.role_of", { column: heading }) },
      ...choices,
    );
    return make("th", { scope: "col" }, heading || "–", isMatrix ? "" : select);
  });
  const rows = reading.preview
    .slice(0, 5)
    .map((cells) =>
      make(
        "tr",
        {},
        ...cells.map((text, column) =>
          make("td", { className: !isMatrix && roles[column] === "skip" ? "unused" : "" }, text),
        ),
      ),
    );
  const focused = document.activeElement?.id ?? "";
  find("#preview").replaceChildren(
    make("thead", {}, make("tr", {}, ...headings)),
    make("tbody", {}, ...rows),
  );
  document.getElementById(focused)?.focus();

  const notes = [
    ...reading.notes,
    ...skipped.map(({ row, name, reason }) =>
      t("ui.skipped", { row: name ? `${row} (${name})` : row, reason }),
    ),
  ];
  if (reading.skipped_count > skipped.length)
    notes.push(t("ui.more_skipped", { count: reading.skipped_count - skipped.length }));
  find("#loader-notes").replaceChildren(...notes.map((note) => make("li", {}, note)));
  find("#loader-notes").hidden = !notes.length;

  const sheet = field(form, "sheet");
  sheet.replaceChildren(
    ...sheets.map((name) => new Option(name, name, false, name === options.sheet)),
  );
  /** @type {HTMLElement} */ (sheet.parentElement).hidden = sheets.length < 2;
}
