// The controls of controls.html: how they behave, and the values that they hold.

const piecesOf = (list) => [...list.querySelectorAll("[data-piece]")].filter((each) => each.parentElement.closest("[data-list]") === list);

// A list's value is an array, with one such value for each of its items or pieces.
export function valueOf(control) {
  if (!control.matches("[data-list]")) return control.type === "checkbox" ? (control.checked ? "yes" : "no") : control.value;
  return piecesOf(control).flatMap((piece) => {
    if (piece.matches("[data-pick]")) return piece.checked ? [piece.value] : [];
    return piece.matches("[data-words]") ? piece.value.split(",").filter((word) => word.trim()) : [valueOf(piece)];
  });
}

export function isChanged(control) {
  if (control.matches("[data-list]")) return JSON.stringify(valueOf(control)) !== control.dataset.was;
  if (control.hasAttribute("data-mixed")) return !control.indeterminate;
  if (control.matches("[type=checkbox], [type=radio]")) return control.checked !== control.defaultChecked;
  if (!control.options) return control.value !== control.defaultValue;
  return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
}

export const nameOf = (control) => control.dataset.name ?? control.name;
export const namedIn = (root) => [...root.querySelectorAll("input[name], select[name], textarea[name], [data-list][data-name]")];
const isBlank = (value) => (Array.isArray(value) ? value.every(isBlank) : !value.trim());

// Under `data-changes-only`, what nobody has changed is left out. Otherwise a box left unticked as it began is.
export function valuesOf(root) {
  const values = {};
  for (const control of namedIn(root)) {
    if (control.matches(":disabled, [type=file], [type=radio]:not(:checked), [data-when][hidden] *")) continue;
    const onlyIfChanged = control.closest("[data-changes-only]") || control.matches("[type=checkbox]:not(:checked)");
    if (onlyIfChanged && !isChanged(control) && !control.matches("[data-required], [type=hidden]")) continue;
    const name = nameOf(control), value = valueOf(control);
    // Where two controls offer one field, the one that was filled in counts.
    if (!(name in values && (!isChanged(control) || isBlank(value)))) values[name] = value;
  }
  return values;
}

// `data-when` names a menu of the same row or form, and the values at which the element is shown.
function showWhatApplies(root) {
  for (const each of root.querySelectorAll("[data-when]")) {
    const [name, values] = JSON.parse(each.dataset.when);
    each.hidden = !values.includes(each.closest("[data-row], form").querySelector(`[name=${name}], [data-own=${name}]`).value);
  }
}

document.addEventListener("input", ({ target }) => target.matches("select") && showWhatApplies(target.closest("[data-row], form") ?? target));

export function prepare(root) {
  showWhatApplies(root);
  for (const box of root.querySelectorAll("[data-mixed]")) box.indeterminate = true;
}

export const edited = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

function step(stepper, by) {
  const input = stepper.querySelector("input"), { least, most, likely } = stepper.dataset;
  const shown = input.value || (/^-?\d+$/.test(input.placeholder) ? input.placeholder : "");
  const now = !shown && likely ? likely - by : Number(shown.replace("−", "-"));
  if (Number.isNaN(now)) return;
  input.value = Math.min(most, Math.max(least, now + by));
  edited(input);
}

let holding, hasRepeated = false;

// Holding + or − repeats it, faster as it goes.
function repeat(button, wait) {
  holding = setTimeout(() => {
    if (!button.isConnected) return;
    hasRepeated = true;
    step(button.closest(".stepper"), Number(button.dataset.step));
    repeat(button, Math.max(30, Math.min(180, wait * 0.9)));
  }, wait);
}

document.addEventListener("pointerdown", (event) => {
  const button = event.target.closest(".stepper [data-step]");
  clearTimeout(holding);
  hasRepeated = false;
  if (button && !event.button) repeat(button, 450);
});
for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => clearTimeout(holding));
addEventListener("blur", () => clearTimeout(holding));
document.addEventListener("contextmenu", (event) => (event.target.closest("[data-step]") ? event.preventDefault() : clearTimeout(holding)));

function addRow(button) {
  const template = button.parentElement.querySelector(":scope > template"), row = template.content.firstElementChild.cloneNode(true);
  template.before(row);
  row.querySelector("input, select, textarea")?.focus();
  edited(row);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.step) hasRepeated || step(button.closest(".stepper"), Number(button.dataset.step));
  else if (button?.matches("[data-add-row]")) addRow(button);
  else if (button?.matches("[data-remove-row]")) {
    const list = button.parentElement.parentElement;
    button.parentElement.remove();
    list.querySelector(":scope > [data-add-row]")?.focus();
    edited(list);
  } else if (button?.dataset.shows) {
    button.setAttribute("aria-expanded", button.closest("form").toggleAttribute(`data-${button.dataset.shows}`));
  }
});

// An amount that is being built gets the focus back after each click, and is added to.
const isTypedOver = (box) => box.matches("input[inputmode=numeric]") && !(box.closest(".part") && isChanged(box));

// A number that is typed takes the place of the one in the box, and is not joined to it.
document.addEventListener("focusin", ({ target }) => {
  if (isTypedOver(target) || target.matches(".pieces > input")) target.select();
});

// So that the click which gave it the focus does not put a caret in place of that selection.
document.addEventListener("mousedown", (event) => {
  if (!isTypedOver(event.target) || event.target.matches(":focus")) return;
  event.preventDefault();
  event.target.focus();
});

document.addEventListener("keydown", (event) => {
  const by = { ArrowUp: 1, ArrowDown: -1 }[event.key], stepper = event.target.closest(".stepper");
  if (!by || !stepper || event.altKey) return;
  event.preventDefault();
  step(stepper, by);
});

// "Something else…" turns a menu into a box to type in.
document.addEventListener("change", ({ target }) => {
  if (!target.selectedOptions?.[0]?.hasAttribute("data-other")) return;
  const box = Object.assign(document.createElement("input"), { className: "input", autocomplete: "off" });
  for (const { name, value } of target.attributes) box.setAttribute(name, value);
  target.replaceWith(box);
  box.focus();
});

prepare(document);
