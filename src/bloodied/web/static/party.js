// The Party page: whom a rest is for, routines that save themselves, and the account of what came of it.
import "./hit.js";
import "./owed.js";
import { valueOf, valuesOf } from "./controls.js";
import { dialog, openDialog, say } from "./dialogs.js";
import { morph } from "./parts.js";
import { request } from "./server.js";

const [rests, days, fared] = ["rests", "days", "fared"].map((id) => document.getElementById(id));
const PAUSE = 700; // After how many milliseconds with no click a stepper is taken to have been set.

// Those who are ticked, of the characters whose rules have what the button does.
function tickedFor(button) {
  const ticked = [...rests.querySelectorAll(".pills :checked")].map((box) => box.value);
  return ticked.filter((id) => button.dataset.for?.split(" ").includes(id) ?? true);
}

let held, isGoingOn = false; // The button whose click waits for the GM to answer the warning.

// While someone is dying, a button that lets time pass warns first. Enter in a form clicks its button too.
rests.parentElement.addEventListener("click", (event) => {
  const button = event.target.closest("[data-for], #days .btn");
  if (!button || isGoingOn || document.getElementById("dying").hidden) return;
  event.preventDefault();
  event.stopPropagation();
  held = button;
  openDialog("/party/dying");
}, true);

dialog.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-go-on]")) return;
  dialog.close();
  isGoingOn = true;
  held.click();
  isGoingOn = false;
});

rests.addEventListener("click", (event) => {
  const button = event.target.closest("[data-for], [data-opens]"), opens = button?.dataset.opens;
  if (!button) return;
  const ids = tickedFor(button);
  if (!ids.length) {
    event.preventDefault();
    say("Tick at least one character for that.", true);
  } else if (opens) openDialog(`${opens}${opens.includes("?") ? "&" : "?"}${new URLSearchParams({ ids: ids.join(" ") })}`);
});
// Enter on a name would otherwise take the first rest.
rests.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
rests.addEventListener("filling", ({ detail: { body, button } }) => (body.targets = tickedFor(button)));

const changesIn = (forms) => Object.fromEntries(forms.map((form) => [form.dataset.routine, valuesOf(form)]).filter(([, values]) => Object.keys(values).length));

// The days take along any routine that is not saved yet, so that they cannot pass by an old one.
document.addEventListener("filling", ({ target: form, detail: { body } }) => {
  if (form === days) body.routines = changesIn([...document.querySelectorAll("main .routine")]);
  else if (form.matches(".routine")) body.routines = changesIn([form]);
});

// Once a routine is saved it is no longer being edited, so the table may change it again, as Undo does.
document.addEventListener("done", ({ detail: { body } }) => {
  for (const [id, sent] of Object.entries(body.routines ?? {})) {
    const form = document.getElementById(`routine-${id}`), now = form ? valuesOf(form) : {};
    if (Object.keys(now).some((name) => JSON.stringify(now[name]) !== JSON.stringify(sent[name]))) save(form);
    else form?.querySelectorAll("input, option, [data-was]").forEach(markSaved);
  }
});

function markSaved(control) {
  if (control.matches("[data-was]")) control.dataset.was = JSON.stringify(valueOf(control));
  else if (control.matches("option")) control.defaultSelected = control.selected;
  else if (control.type === "checkbox") control.defaultChecked = control.checked;
  else control.defaultValue = control.value;
}

const timers = new WeakMap();

function save(form, delay = 0) {
  clearTimeout(timers.get(form));
  timers.set(form, setTimeout(() => form.isConnected && form.requestSubmit(), delay));
}

document.addEventListener("change", ({ target }) => target.closest(".routine") && save(target.closest(".routine")));
// Steppers and rows say only "input", and not by the browser's own doing.
document.addEventListener("input", ({ target, isTrusted }) => !isTrusted && target.closest(".routine") && save(target.closest(".routine"), PAUSE));

function nameTheDays() {
  const count = days.elements.count.value.trim() || "1";
  days.querySelector(".btn").textContent = /^\d{1,6}$/.test(count) ? `Let ${count} day${count === "1" ? "" : "s"} pass` : "Let the days pass";
}

let shown;

async function showLatest() {
  const { entry } = document.getElementById("version").dataset;
  if (entry === shown) return;
  shown = entry;
  const html = await request("/party/latest").catch(() => (shown = undefined));
  if (shown !== entry) return;
  morph(fared, html);
  fared.scrollTop = 0;
}

days.addEventListener("input", nameTheDays);
document.addEventListener("updated", () => {
  nameTheDays();
  showLatest();
});
showLatest();
