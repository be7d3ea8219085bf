// The Fight page: its keys, and what joins its parts.
import { command } from "./bar.js";
import { dialog, openDialog } from "./dialogs.js";
import "./conditions.js";
import { amountBox, clear, isEmpty } from "./hit.js";
import { aimAt } from "./keypad.js";
import { answerBox } from "./owed.js";
import "./overflow.js";
import { move } from "./reorder.js";
import { choose, chooseSeveral, chosen, step } from "./selection.js";

const hit = document.getElementById("hit");
const whoseTurn = () => document.querySelector(".turn.now");
const hasRoomForThePanel = () => !matchMedia("(max-width: 760px)").matches;
let turn = whoseTurn()?.id, passing = false;

document.addEventListener("click", ({ target }) => (passing ||= !!target.closest("#next[data-send]")));

// The creature whose turn this screen has just begun is selected, so that its attacks are at hand.
document.addEventListener("updated", () => {
  const row = whoseTurn();
  if (row?.id === turn) return;
  turn = row?.id;
  row?.scrollIntoView({ block: "nearest" });
  if (row && passing && isEmpty(hit) && hasRoomForThePanel()) choose([row.dataset.id], false);
  passing = false;
});

document.addEventListener("updated", ({ detail }) => detail.latest && (document.getElementById("latest").scrollTop = 0));

function escape() {
  const open = document.querySelector("[data-with-more] [data-shows=with-more]");
  if (open) open.click();
  else if (!isEmpty(hit)) clear(hit);
  else (chooseSeveral(false), choose([]));
}

// A number goes to a roll that is owed, unless an amount has the focus.
const boxForANumber = () => answerBox() ?? (chosen.length ? amountBox(hit) : null);
document.addEventListener("keying", () => aimAt(boxForANumber()));

// A word goes to the command bar.
function redirect({ key, target }) {
  const isBox = target.matches("input:not([type]), textarea, select");
  if (!isBox && /^[\d+]$/.test(key)) boxForANumber()?.focus();
  else if (target.matches(".part input, [data-answer]") && /^\p{L}$/u.test(key) && /^d?$/i.test(target.value)) {
    if (/^d$/i.test(target.value + key) && target.matches(".part input")) return;
    [command.value, target.value] = [target.value, ""];
    target.dispatchEvent(new Event("input", { bubbles: true }));
    command.focus();
  }
}

document.addEventListener("keydown", (event) => {
  if (dialog.open || event.ctrlKey || event.metaKey) return;
  const by = event.altKey && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by && event.shiftKey) move(chosen.length === 1 && document.getElementById(`row-${chosen[0]}`), by);
  else if (by) step(by);
  else if (event.key === "Escape" && event.target !== command) escape();
  else return event.altKey || redirect(event);
  event.preventDefault();
}, true);

// Only a score that was changed is sent, and only those who have none are rolled for.
dialog.addEventListener("filling", ({ target: form, detail: { body } }) => {
  if (form.id !== "initiatives") return;
  const boxes = [...form.querySelectorAll("input")];
  for (const name of Object.keys(body)) delete body[name];
  body.scores = Object.fromEntries(boxes.filter((box) => box.value !== box.defaultValue).map((box) => [box.name, box.value]));
  body.rolled = boxes.filter((box) => box.hasAttribute("data-rolls") && !box.value.trim()).map((box) => box.name);
  body.start = form.dataset.start === "true";
});

// Another page may send the GM here to enter initiative, or with a creature selected.
const wanted = location.hash.slice(1);
history.replaceState(null, "", location.pathname + location.search);
if (wanted === "initiative") openDialog("/initiative?anew=yes");
else if (document.getElementById(`row-${wanted}`)) choose([wanted]);
else if (whoseTurn() && hasRoomForThePanel()) choose([whoseTurn().dataset.id], false);
