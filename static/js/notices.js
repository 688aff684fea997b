// Messages beside their cause.

import { Refusal } from "./api.js";
import { find, make, placeBeside } from "./dom.js";

const notice = find("#notice");
const home = /** @type {HTMLElement} */ (notice.parentElement);

/**
 * @param {Element} anchor
 * @param {string} text
 * @param {{isGood?: boolean, remedy?: [string, () => Promise<unknown>]}} [options]
 */
export function tell(anchor, text, { isGood = false, remedy } = {}) {
  notice.hidePopover();
  (anchor.closest("dialog") ?? home).append(notice);
  notice.classList.toggle("plain", isGood);
  notice.replaceChildren(text);
  if (remedy) {
    const onclick = () => attempt(anchor, remedy[1]);
    notice.append(make("button", { type: "button", className: "primary", onclick }, remedy[0]));
  }
  notice.showPopover();
  placeBeside(notice, shownPartOf(anchor));
  if (remedy) find("button", HTMLElement, notice).focus();
}

/**
 * An item of a menu that has closed gives way to the menu's button.
 * @param {Element} anchor
 */
function shownPartOf(anchor) {
  const menu = anchor.closest("[popover]");
  return !menu || menu.matches(":popover-open") ? anchor : openerOf(menu);
}

/** @param {Element} popover */
export const openerOf = (popover) => popover.previousElementSibling ?? popover;

/**
 * Do what a control asks for, and show any refusal beside it.
 * @param {Element} anchor
 * @param {() => unknown} work
 * @returns {Promise<boolean>} whether it went through
 */
export async function attempt(anchor, work) {
  notice.hidePopover();
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(anchor, error.message);
    return false;
  }
}

/**
 * @param {HTMLElement} button
 * @param {() => unknown} work
 */
export function onPress(button, work) {
  button.addEventListener("click", () => attempt(button, work));
}

/**
 * Pages served over plain HTTP have no clipboard, so there the text is shown, ready to copy.
 * @param {Element} anchor
 * @param {string} text
 * @param {string} done
 */
export async function copyText(anchor, text, done) {
  try {
    await navigator.clipboard.writeText(text);
    tell(anchor, done, { isGood: true });
  } catch {
    const box = find("#copy-text", HTMLTextAreaElement);
    box.value = text;
    find("#copying", HTMLDialogElement).showModal();
    box.focus();
    box.select();
  }
}

addEventListener("pointerdown", (event) => {
  if (!notice.contains(/** @type {Node} */ (event.target))) notice.hidePopover();
});
addEventListener("keydown", (event) => event.key === "Escape" && notice.hidePopover());
