const parts = /** @type {HTMLSelectElement} */ (document.getElementById("parts"));
parts.onchange = () => {
  document.body.dataset.only = parts.value;
};
document.getElementById("print")?.addEventListener("click", () => print());
document.forms[0].onchange = () => document.forms[0].requestSubmit();
