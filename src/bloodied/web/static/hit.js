// The hit builder of hit.html. Each part has its own amount and type, and a type goes to the part that was last used.
import { edited, isChanged, namedIn } from "./controls.js";
import { aimAt } from "./keypad.js";
import { byTouch } from "./pointer.js";
import { preview } from "./sending.js";

const partsOf = (form) => [...form.querySelectorAll(".part")];
const boxOf = (part) => part.querySelector("input");
const activeIn = (form) => form.querySelector(".part.active") ?? partsOf(form)[0];
const marksOf = (part) => part.dataset.marks.split(" ").filter(Boolean);
const hasTypes = (form) => !!form.querySelector("[data-has-types]");

// A word may be typed after the amount, as in "12 fire".
function split(text) {
  const [, amount, word] = text.match(/^(.*?)(?:\s+((?!d\d|d$)\p{L}[\p{L}-]*))?\s*$/u);
  return [amount.trim(), word?.toLowerCase() ?? ""];
}

const amountOf = (part) => split(boxOf(part).value)[0];
export const isEmpty = (form) => !partsOf(form).some(amountOf);
export const amountBox = (form) => boxOf(activeIn(form));
const heals = (form) => form.hasAttribute("data-over-heal") || amountOf(partsOf(form)[0]).startsWith("+");

export function draw(form) {
  const active = activeIn(form), parts = partsOf(form), amounts = parts.map(amountOf).filter(Boolean);
  for (const part of parts) {
    if (form.querySelector(".picks") && !hasTypes(form)) part.dataset.type = part.dataset.marks = "";
    part.classList.toggle("active", part === active);
    part.querySelector(".type").textContent = [part.dataset.type, ...marksOf(part)].join(" ");
    boxOf(part).style.width = `${Math.max(2, boxOf(part).value.length) + 0.5}ch`;
  }
  for (const pill of form.querySelectorAll(".pills [data-type], .pills [data-mark]")) {
    pill.setAttribute("aria-pressed", pill.dataset.type ? pill.dataset.type === active.dataset.type : marksOf(active).includes(pill.dataset.mark));
  }
  form.querySelector("[data-add-part]").hidden = !hasTypes(form);
  const total = form.querySelector("[data-total]"), more = form.querySelector("[data-more-count]");
  if (total) total.textContent = amounts.length && amounts.every((each) => /^\d+$/.test(each)) ? amounts.reduce((sum, each) => sum + Number(each), 0) : "";
  const set = namedIn(form.querySelector(".drawer")).filter(isChanged).length;
  if (more) more.textContent = set ? ` (${set})` : "";
}

function activate(part, focus = !byTouch()) {
  for (const each of partsOf(part.closest("form"))) each.classList.toggle("active", each === part);
  focus ? boxOf(part).focus() : aimAt(boxOf(part));
}

// A new part starts with the type of the one before, so that nothing slips past a defence as untyped.
function addPart(form, amount = "") {
  const part = form.querySelector(".parts template").content.firstElementChild.cloneNode(true);
  part.dataset.type = activeIn(form).dataset.type;
  boxOf(part).value = amount;
  form.querySelector(".parts .list").append(part);
  activate(part, !byTouch() || !(document.body.matches(".with-keypad") || form.querySelector(".keypad")));
}

function removePart(part) {
  const form = part.closest("form");
  if (partsOf(form).length > 1) part.remove();
  else boxOf(part).value = part.dataset.type = part.dataset.marks = "";
  activate(partsOf(form).at(-1));
}

export function clear(form) {
  const hadFocus = form.contains(document.activeElement) && !byTouch();
  for (const part of partsOf(form).slice(1)) part.remove();
  form.reset();
  for (const row of form.querySelectorAll(".drawer .row")) row.remove();
  const [part] = partsOf(form);
  boxOf(part).value = part.dataset.type = part.dataset.marks = "";
  form.removeAttribute("data-with-more");
  if (hadFocus) boxOf(part).focus();
  edited(form.querySelector(".parts"));
}

function takeWord(form, part, word) {
  const fits = (each) => (each.dataset.type ?? each.value).startsWith(word);
  const type = [...form.querySelectorAll(".pills [data-type]")].find(fits), pick = [...form.querySelectorAll(".picks [type=radio]")].find(fits);
  if (pick && !type) pick.checked = true;
  else part.dataset.type = type?.dataset.type ?? word;
  return type || pick || hasTypes(form);
}

// A plus after a part that has its type starts the next part.
function typedIn(form, part) {
  const box = boxOf(part), [, before, after] = box.value.match(/^(.*[^\s+])\s*\+$/) ?? [], word = split(before ?? box.value)[1];
  // A type that was typed goes with its word.
  if (!word && part.hasAttribute("data-typed-type")) part.dataset.type = "";
  part.toggleAttribute("data-typed-type", !!word && !before);
  part.toggleAttribute("data-unknown-word", !!word && !takeWord(form, part, word));
  if (!before || !part.dataset.type || !hasTypes(form)) return;
  box.value = split(before)[0];
  addPart(form, after);
}

document.addEventListener("input", ({ target }) => {
  const form = target.closest("form.hit");
  if (!form) return;
  if (target.matches(".part input")) typedIn(form, target.closest(".part"));
  else if (target.matches("[data-other-type]")) activeIn(form).dataset.type = target.value.trim().toLowerCase();
  else if (target.matches("[data-halves]")) for (const box of [...form.elements].filter((each) => each.dataset.half)) box.checked = target.checked;
  draw(form);
}, true);

document.addEventListener("focusin", ({ target }) => {
  const part = target.closest("form.hit .part");
  if (!part || part.classList.contains("active")) return;
  activate(part, false);
  draw(part.closest("form"));
});

document.addEventListener("click", (event) => {
  const { target } = event, form = target.closest("form.hit"), button = target.closest("button");
  if (!form) return;
  const part = activeIn(form), { type, mark } = button?.dataset ?? {};
  // A second click takes a type off again, but not one that the part began with.
  if (type) part.dataset.type = part.dataset.picked = part.dataset.picked === type && part.dataset.type === type && event.detail < 2 ? "" : type;
  else if (mark) part.dataset.marks = (marksOf(part).includes(mark) ? marksOf(part).filter((each) => each !== mark) : [...marksOf(part), mark]).join(" ");
  else if (button?.matches("[data-add-part]")) addPart(form);
  else if (button?.matches("[data-remove-part]")) removePart(button.closest(".part"));
  else if (target.closest(".part")) return boxOf(target.closest(".part")).focus();
  else if (!target.matches(".picks input, .flags input")) return;
  if (type) {
    boxOf(part).value = amountOf(part);
    part.removeAttribute("data-typed-type");
  }
  // After a click the next digit, or Enter, is for the amount. The keyboard keeps its place.
  if (event.detail && !byTouch()) amountBox(form).focus();
  edited(form.querySelector(".parts"));
});

for (const [name, isOver] of [["pointerover", true], ["pointerout", false]]) {
  document.addEventListener(name, ({ target, pointerType }) => {
    const form = pointerType === "mouse" && target.closest("form.hit[data-preview] button[data-verb=heal]")?.form;
    if (!form) return;
    form.toggleAttribute("data-over-heal", isOver);
    preview(form);
  });
}

document.addEventListener("filling", ({ target: form, detail: { body, button } }) => {
  if (!form.matches(".hit")) return;
  const amount = (part) => (part.hasAttribute("data-unknown-word") ? boxOf(part).value : amountOf(part).replace(/^\+/, ""));
  const given = partsOf(form).filter((part, at) => amountOf(part) || !at);
  body.parts = given.map((part) => [amount(part), part.dataset.type, marksOf(part)]);
  if (button ? !button.dataset.verb && amountOf(given[0]).startsWith("+") : heals(form)) body.verb = "heal";
  if (body.verb === "heal") {
    const kept = form.querySelector(".picks")?.dataset.forHealing.split(" ") ?? [];
    body.values = Object.fromEntries(Object.entries(body.values).filter(([name]) => kept.includes(name)));
    return;
  }
  const each = [...form.elements].filter((box) => box.dataset.half);
  const all = form.querySelector("[data-halves]")?.checked ? body.targets : [];
  body.half = each.length ? each.filter((box) => box.checked).map((box) => box.dataset.half) : all;
});

function showPreview(form, { preview = "", each = {}, error }) {
  const output = form.querySelector(".preview");
  if (output) error ? (output.textContent = error) : (output.innerHTML = preview);
  for (const place of document.querySelectorAll("[data-preview-of]")) place.innerHTML = each[place.dataset.previewOf] ?? "";
}

document.addEventListener("previewing", (event) => {
  if (!event.target.matches(".hit") || !isEmpty(event.target)) return;
  event.preventDefault();
  showPreview(event.target, {});
});
document.addEventListener("previewed", ({ target, detail }) => target.querySelector("output.preview") && showPreview(target, detail));
document.addEventListener("shown", ({ target }) => target.querySelectorAll("form.hit").forEach(draw));
document.querySelectorAll("form.hit").forEach(draw);
