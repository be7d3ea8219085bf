// Keypads, for entering numbers and dice with a mouse or a finger.
import { edited } from "./controls.js";

const docked = document.getElementById("keypad"), dock = docked?.nextElementSibling, dialog = document.getElementById("dialog");
const BOX = "input:not([type], #command)";
let lastBox;

const isAtHand = (box, root) => root.contains(box) && box.offsetParent;

// For a finger, which has no focus to show where its next number goes.
export const aimAt = (box) => (lastBox = box ?? lastBox);

// With no box in use, a listener for "keying" may say which one is meant.
function boxFor(key) {
  const root = key.closest("form, dialog") ?? document.body;
  if (root === document.body && !isAtHand(lastBox, root)) document.dispatchEvent(new CustomEvent("keying"));
  if (isAtHand(lastBox, root)) return lastBox;
  return root !== document.body && [...root.querySelectorAll(BOX)].find((box) => isAtHand(box, root));
}

function press(key) {
  const box = boxFor(key), { digit } = key.dataset;
  if (!box) return;
  const kept = box.selectionEnd > box.selectionStart ? "" : box.value;
  box.value = digit ? kept + digit : kept.slice(0, -1);
  box.setSelectionRange(box.value.length, box.value.length);
  edited(box);
}

// The GM's pages have one at their foot, which stays on from page to page. It moves into a dialog, to stay in reach.
function place() {
  document.body.classList.toggle("with-keypad", !!localStorage.keypad);
  for (const toggle of document.querySelectorAll("[data-keypad]")) toggle.setAttribute("aria-pressed", !!localStorage.keypad);
  dialog.classList.toggle("has-keypad", dialog.open && !!dialog.querySelector(BOX)) ? dialog.append(docked) : dock.before(docked);
}

document.addEventListener("focusin", ({ target }) => target.matches(BOX) && (lastBox = target));
// The focus stays in the box, so that Enter still works.
document.addEventListener("mousedown", (event) => event.target.closest("[data-digit], [data-keypad]") && event.preventDefault());
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-digit]")) press(target.closest("[data-digit]"));
  if (!target.closest("[data-keypad]")) return;
  localStorage.keypad = localStorage.keypad ? "" : "on";
  place();
});

if (docked) {
  document.addEventListener("shown", () => {
    // The one at the foot of the page cannot be reached from a dialog.
    const foot = dialog.querySelector(BOX) && !dialog.querySelector("[data-keypad]") && dialog.querySelector(".submit");
    if (foot) foot.prepend(dock.cloneNode(true));
    place();
  });
  dialog.addEventListener("close", place);
  place();
}
