// Moving a creature in the turn order, by dragging its grip or with the keys.
import { rows } from "./selection.js";
import { send } from "./sending.js";

const turns = document.getElementById("turns");
let dragged, landing;

const put = (row, side, other) => send("/forms", { verb: "initiative", targets: [row.dataset.id], values: { [side]: other.dataset.id } });

export function move(row, by) {
  const other = rows()[rows().indexOf(row) + by];
  if (row && other) put(row, by > 0 ? "after" : "before", other);
}

// It goes after a row that it has been dragged down to, and before one that it has been dragged up to.
function aim(y) {
  const all = rows(), other = all.find((row) => y < row.getBoundingClientRect().bottom) ?? all.at(-1);
  landing = other === dragged ? null : { other, side: all.indexOf(other) > all.indexOf(dragged) ? "after" : "before" };
  for (const row of all) row.dataset.landing = row === landing?.other ? landing.side : "";
  const box = turns.getBoundingClientRect();
  turns.scrollTop += y < box.top + 20 ? -12 : y > box.bottom - 20 ? 12 : 0;
}

function drop(event) {
  if (!dragged) return;
  if (landing && event.type === "pointerup") put(dragged, landing.side, landing.other);
  dragged.classList.remove("dragged");
  for (const row of rows()) delete row.dataset.landing;
  dragged = landing = null;
}

turns.addEventListener("pointerdown", (event) => {
  const grip = event.target.closest(".grip");
  if (!grip || event.button) return;
  dragged = grip.closest(".turn");
  dragged.classList.add("dragged");
  grip.setPointerCapture(event.pointerId);
});
turns.addEventListener("pointermove", (event) => dragged && aim(event.clientY));
turns.addEventListener("pointerup", drop);
turns.addEventListener("pointercancel", drop);
addEventListener("keydown", (event) => {
  if (!dragged || event.key !== "Escape") return;
  event.stopPropagation();
  drop(event);
}, true);

turns.addEventListener("keydown", (event) => {
  const by = !event.altKey && event.target.matches(".grip") && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  move(event.target.closest(".turn"), by);
});
