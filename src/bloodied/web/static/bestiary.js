// The search of bestiary.html. A click on a monster's button becomes a "picked" event.
import { edited, valuesOf } from "./controls.js";
import { byTouch } from "./pointer.js";

const shown = new WeakMap();
// What a search rests on. The screen is updated far more often than this changes.
const keyOf = (form) => JSON.stringify([valuesOf(form), document.getElementById("own-foes")?.dataset.version]);

function pick(button) {
  button?.dispatchEvent(new CustomEvent("picked", { bubbles: true, detail: { ...button.dataset } }));
}

document.addEventListener("previewing", (event) => {
  if (event.target.id === "search" && shown.get(event.target)?.key === keyOf(event.target)) event.preventDefault();
});

document.addEventListener("previewed", ({ target: form, detail: { list, count, error } }) => {
  if (form.id !== "search") return;
  const place = form.querySelector(".monsters"), before = shown.get(form), asked = JSON.stringify(valuesOf(form));
  shown.set(form, { key: error ? null : keyOf(form), list, asked });
  if (error) return place.replaceChildren(Object.assign(document.createElement("p"), { className: "note error", textContent: error }));
  // The first answer is the list that came with the page, unless someone has typed since.
  if (before ? before.list === list : !form.words.value && !form.cr?.value && !form.sort.value) return;
  const focused = form.contains(document.activeElement) && document.activeElement.id;
  place.innerHTML = Object.assign(document.createElement("template"), { innerHTML: list }).content.firstElementChild.innerHTML;
  if (focused) document.getElementById(focused)?.focus();
  if (asked !== before?.asked) place.scrollTop = 0;
  document.getElementById("monster-count")?.replaceChildren(count);
  form.dispatchEvent(new CustomEvent("listed", { bubbles: true }));
});

document.addEventListener("click", ({ target }) => {
  const { sort } = target.closest("[data-sort]")?.dataset ?? {}, form = target.closest("#search");
  if (!form) return;
  if (!sort) return pick(target.closest("[data-monster]"));
  form.order.value = form.sort.value === sort && form.order.value === "ascending" ? "descending" : "ascending";
  form.sort.value = sort;
  edited(form);
});

// Enter takes the first that was found, once the list is the one for what has been typed.
document.addEventListener("submit", (event) => {
  const form = event.target, pickFirst = () => form.words.value.trim() && pick(form.querySelector("[data-monster]"));
  if (form.id !== "search") return;
  event.preventDefault();
  if (shown.get(form)?.asked === JSON.stringify(valuesOf(form))) pickFirst();
  else form.addEventListener("previewed", () => setTimeout(pickFirst), { once: true });
}, true);

document.addEventListener("shown", ({ target }) => !byTouch() && target.querySelector("#search [name=words]")?.focus());

// In the dialog, a pick adds that monster to the table.
document.addEventListener("picked", ({ target, detail }) => {
  const form = target.closest(".adding")?.querySelector("#add-monsters");
  if (!form) return;
  [form.monster.value, form.bestiary.value] = [detail.monster, detail.bestiary];
  form.requestSubmit();
});

// Enter in that form's own box would add nobody.
document.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("#add-monsters input") && event.preventDefault());
