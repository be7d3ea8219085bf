// The rows of actions and counters on the creature page.
import { edited, valueOf } from "./controls.js";

const asDrawn = new WeakMap(); // What each row held at first, and the names that each list began with.

export function read(row) {
  const values = (whose) => Object.fromEntries([...row.querySelectorAll(`[data-${whose}]`)].map((each) => [each.dataset[whose], valueOf(each)]));
  return { was: row.dataset.row, system: row.dataset.system, own: values("own"), hit: values("hit") };
}

const remember = (row) => asDrawn.set(row, JSON.stringify(read(row)));
export const isEdited = (row) => asDrawn.get(row) !== JSON.stringify(read(row));

export function rememberRows(form) {
  for (const list of form.querySelectorAll("[data-rows]")) {
    asDrawn.set(list, [...list.children].map((row) => row.dataset.row));
    [...list.children].forEach(remember);
  }
}

// A new row that was left blank counts for nothing.
export function changedRows(form) {
  return Object.fromEntries([...form.querySelectorAll("[data-rows]")].map((list) => {
    const rows = [...list.children], gone = asDrawn.get(list).filter((name) => !rows.some((row) => row.dataset.row === name));
    return [list.dataset.rows, [...gone.map((was) => ({ was, removed: true })), ...rows.filter(isEdited).map(read)]];
  }));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-adds-to], [data-row-details]");
  if (button?.dataset.addsTo) {
    const row = button.querySelector("template").content.firstElementChild.cloneNode(true);
    document.querySelector(`[data-rows=${button.dataset.addsTo}]`).append(row);
    remember(row);
    row.querySelector("input").focus();
    edited(row);
  } else if (button) {
    button.setAttribute("aria-expanded", button.closest("[data-row]").classList.toggle("open"));
  }
});
