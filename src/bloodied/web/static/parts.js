// Puts the parts that the server sends into the page. What a person has typed, ticked or unfolded is left alone.
import { isChanged } from "./controls.js";

const THE_PAGES_OWN = new Set(["open", "aria-busy", "data-current", "data-arriving"]);
const isTick = (control) => control.matches("[type=checkbox], [type=radio]");

// Options and ticks may come and go, so a choice is put back by its value and never by its place.
function choiceIn(element, control) {
  const { id, name, type, value, checked } = control;
  const isSame = (each) => each.id === id && each.name === name && each.type === type && (!isTick(each) || each.value === value);
  return () => {
    const now = [control, ...element.querySelectorAll("input, select")].find((each) => each.isConnected && isSame(each));
    const options = [...(now?.options ?? [])];
    const option = options.find((each) => each.value === value) ?? options.find((each) => each.defaultSelected) ?? options[0];
    if (option) option.selected = true;
    else if (now) now.checked = checked;
  };
}

export function morph(element, html) {
  const edited = [...element.querySelectorAll("input, select, textarea")].filter(isChanged);
  const chosen = edited.filter((each) => each.options || isTick(each)), typed = new Set(edited.filter((each) => !chosen.includes(each)));
  const putBack = chosen.map((each) => choiceIn(element, each));
  const isKept = (name, node) => THE_PAGES_OWN.has(name) || (name === "value" && typed.has(node));
  // A list that has been edited is left whole, since it may have gained or lost rows.
  const beforeNodeMorphed = (old, fresh) => !(old.matches?.("[data-list][data-was]") && old.id === fresh.id && isChanged(old));
  Idiomorph.morph(element, html.trim(), { callbacks: { beforeNodeMorphed, beforeAttributeUpdated: (name, node) => !isKept(name, node) } });
  for (const restore of putBack) restore();
}

function made(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
}

// A row that stays is not touched, since moving an element takes the focus from it.
function arrange(list, ids, parts) {
  const wanted = new Set(ids), focused = document.activeElement;
  for (const row of [...list.children]) if (!wanted.has(row.id)) row.remove();
  ids.forEach((id, at) => {
    const row = document.getElementById(id) ?? made(parts[id]);
    if (list.children[at] !== row) list.insertBefore(row, list.children[at] ?? null);
  });
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

// By id, each is an element's whole HTML, or the ids of a list's rows.
export function applyParts(parts) {
  for (const [id, part] of Object.entries(parts)) {
    const element = document.getElementById(id);
    if (element && !Array.isArray(part)) morph(element, part);
  }
  for (const [id, part] of Object.entries(parts)) {
    const list = document.getElementById(id);
    if (list && Array.isArray(part)) arrange(list, part, parts);
  }
}
