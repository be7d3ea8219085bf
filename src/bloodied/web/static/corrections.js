// The forms of corrections.html. Their main button works only while the preview in sight is of what it would save.
import { dialog, openDialog } from "./dialogs.js";
import "./hit.js";
import { preview } from "./sending.js";

const isOurs = (form) => form?.matches(".correction");
const resultOf = (form) => form.querySelector(".result");
const typing = (form) => form.querySelector("[data-typing][open] input");
const chosenIn = (form) => [...form.querySelectorAll("[data-target]:checked")];

function setCurrent(form, isCurrent) {
  form.querySelector(".primary").disabled = !isCurrent;
  resultOf(form).classList.toggle("outdated", !isCurrent && !!resultOf(form).querySelector("[name=confirm]"));
}

// Another verb, another part, or a creature of another system has controls of its own.
function reopen(form, changes) {
  const { entry, action, part, verb, targets } = form.dataset;
  const query = changes.part ? { entry, action } : { entry, action, part, verb, ids: targets };
  form.setAttribute("aria-busy", "true");
  openDialog(`/correct?${new URLSearchParams({ ...query, ...changes })}`).then(() => form.removeAttribute("aria-busy"));
}

function follow(form, control) {
  if (control.dataset.reopens) return reopen(form, { [control.dataset.reopens]: control.value });
  if (!control.dataset.target) return;
  const chosen = chosenIn(form), ids = chosen.map((box) => box.value);
  form.dataset.targets = ids.join(" ");
  for (const box of form.querySelectorAll("[data-half]")) {
    box.parentElement.hidden = !ids.includes(box.dataset.half);
    box.checked &&= ids.includes(box.dataset.half);
  }
  if (chosen.length && chosen.every((box) => box.dataset.target !== form.dataset.madeFor)) reopen(form, {});
}

// Its height differs from one way of fixing to the next, and the choice between them must not move.
document.addEventListener("shown", () => dialog.classList.toggle("at-top", !!dialog.querySelector(".correction")));

document.addEventListener("input", ({ target }) => {
  const form = target.closest("form");
  if (!isOurs(form)) return;
  form.removeAttribute("data-untouched");
  setCurrent(form, false);
  follow(form, target);
}, true);

document.addEventListener("toggle", ({ target }) => {
  if (!target.matches("[data-typing]")) return;
  const form = target.closest("form");
  form.querySelector(".by-controls").hidden = target.open;
  form.classList.toggle("hit", !target.open && !!form.querySelector(".parts"));
  typing(form)?.focus();
  setCurrent(form, false);
  preview(form);
}, true);

document.addEventListener("filling", ({ target: form, detail: { body } }) => {
  if (!isOurs(form)) return;
  const { entry, action, part = 0 } = form.dataset;
  for (const name of ["confirm", "fix-who"]) delete body.values?.[name];
  Object.assign(body, { entry, action, part: Number(part), text: typing(form)?.value, confirm: resultOf(form).querySelector("[name=confirm]")?.value });
});

// On the window, so that it comes after the hit builder's, which wants no preview while it is empty.
addEventListener("previewing", (event) => {
  if (!isOurs(event.target)) return;
  if (event.target.matches("[data-untouched], [aria-busy]") || typing(event.target)?.value === "") event.preventDefault();
  if (event.defaultPrevented && !event.target.hasAttribute("aria-busy")) resultOf(event.target).replaceChildren();
  if (event.defaultPrevented) setCurrent(event.target, false);
});

document.addEventListener("previewed", ({ target: form, detail: { result, error } }) => {
  if (!isOurs(form) || form.hasAttribute("aria-busy")) return;
  const shown = () => resultOf(form).querySelector("[name=confirm]")?.value;
  const agreeable = !form.querySelector(".primary").disabled && shown();
  if (error) resultOf(form).replaceChildren(Object.assign(document.createElement("p"), { className: "harm", textContent: error }));
  else if (!agreeable || !result.includes(agreeable)) resultOf(form).innerHTML = result;
  setCurrent(form, !error);
  if (!agreeable || error || agreeable === shown()) return;
  // It changed with nobody touching the form, so a click that was on its way must not count for it.
  form.querySelector(".error").textContent = "The table has changed, so this preview is a new one.";
  const button = form.querySelector(".primary"), mine = shown();
  button.disabled = true;
  setTimeout(() => shown() === mine && !resultOf(form).matches(".outdated") && (button.disabled = false), 700);
});
