// The forms of corrections.html. Their main button works only while the preview in sight is of what it would save.
import { edited, isChanged, namedIn } from "./controls.js";
import { read } from "./creature_rows.js";
import { dialog, openDialog } from "./dialogs.js";
import { draw } from "./hit.js";
import { preview } from "./sending.js";

const isOurs = (form) => form?.matches(".correction");
const resultOf = (form) => form.querySelector(".result");
const typing = (form) => form.querySelector("[data-typing][open] input");
const chosenIn = (form) => [...form.querySelectorAll("[data-target]:checked")];

function setCurrent(form, isCurrent) {
  form.querySelector(".primary").disabled = !isCurrent;
  resultOf(form).classList.toggle("outdated", !isCurrent && !!resultOf(form).querySelector("[name=confirm]"));
}

// What has been entered in one form goes into the next, wherever that has a place for it.
function carryOver(old, form) {
  const within = (root, selector) => [...root.querySelectorAll(selector)];
  for (const [selector, key] of [["[data-target]", "value"], ["[data-half]", "data-half"]]) {
    for (const box of within(form, selector)) box.checked = !!old.querySelector(`${selector}[${key}="${box.getAttribute(key)}"]:checked`);
  }
  for (const selector of [".parts .list", ".action"]) {
    if (old.querySelector(selector)) form.querySelector(selector)?.replaceWith(old.querySelector(selector));
  }
  for (const was of old.dataset.verb === form.dataset.verb ? namedIn(old).filter((each) => each.name && !each.matches("[data-target]") && isChanged(each)) : []) {
    const now = namedIn(form).find((each) => each.name === was.name && each.type === was.type && (was.type !== "radio" || each.value === was.value));
    if (now?.matches("[type=checkbox], [type=radio]")) now.checked = was.checked || (was.type === "radio" && now.checked);
    else if (now && (!now.options || [...now.options].some((option) => option.value === was.value))) now.value = was.value;
  }
  if (form.matches(".hit")) draw(form);
}

// Another verb, another part, or another creature has controls of its own.
async function reopen(old, changes) {
  const { entry, action, part, verb, targets } = old.dataset, chip = document.activeElement.matches("[data-target]") && document.activeElement.value;
  const query = changes.part ? { entry, action } : { entry, action, part, verb, ids: targets };
  old.setAttribute("aria-busy", "true");
  const { scrollTop } = dialog, chipsAt = old.querySelector(".whom")?.scrollTop;
  await openDialog(`/correct?${new URLSearchParams({ ...query, ...changes })}`);
  old.removeAttribute("aria-busy");
  const form = dialog.querySelector(".correction");
  if (old.isConnected || changes.part || form?.dataset.entry !== entry || form.dataset.action !== action) return;
  if (old.querySelector("[data-target]") || !form.querySelector("[data-target]")) carryOver(old, form);
  dialog.scrollTop = scrollTop;
  form.querySelector(".whom")?.scrollTo(0, chipsAt);
  form.querySelector(`[data-target][value="${chip}"]`)?.focus({ preventScroll: true });
  edited(form.querySelector("[data-target]") ?? form);
}

function follow(form, control) {
  if (control.dataset.reopens) return reopen(form, { [control.dataset.reopens]: control.value });
  if (!control.matches("[data-target]")) return;
  const chosen = chosenIn(form), ids = chosen.map((box) => box.value);
  form.dataset.targets = ids.join(" ");
  for (const box of form.querySelectorAll("[data-half]")) {
    box.parentElement.hidden = !ids.includes(box.dataset.half);
    box.checked &&= ids.includes(box.dataset.half);
  }
  if (chosen.length && !ids.includes(form.dataset.madeFor)) reopen(form, {});
}

const setAside = new Map(); // By way of fixing, the forms that the open dialog has had.

document.addEventListener("click", ({ target }) => {
  const form = target.closest(".ways button") && dialog.querySelector(".correction");
  if (form) setAside.set(form.dataset.action, form);
}, true);

// It captures, so that the form which was set aside is back before anything previews it.
document.addEventListener("shown", () => {
  const form = dialog.querySelector(".correction"), earlier = setAside.get(form?.dataset.action);
  // Its height differs from one way of fixing to the next, and the choice between them must not move.
  dialog.classList.toggle("at-top", !!form);
  if (!form) return setAside.clear();
  setAside.delete(form.dataset.action);
  if (earlier?.dataset.entry === form.dataset.entry) {
    form.replaceWith(earlier);
    setCurrent(earlier, false);
    if (!dialog.contains(document.activeElement)) dialog.querySelector(".ways [aria-pressed=true]").focus();
  }
  const chip = dialog.querySelector(".whom :checked")?.parentElement;
  chip?.parentElement.scrollTo(0, chip.offsetTop - chip.offsetHeight);
}, true);
dialog.addEventListener("close", () => setAside.clear());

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
  if (form.querySelector(".action")) body.row = read(form.querySelector(".action"));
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
