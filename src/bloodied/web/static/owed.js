// The place for what is owed. It shows one thing at a time, and keeps that one until it is answered.
import { dialog, say } from "./dialogs.js";
import { aimAt } from "./keypad.js";
import { byTouch } from "./pointer.js";

const [list, cycle] = ["owed", "owed-next"].map((id) => document.getElementById(id));
const SETTLING = 400; // For how many milliseconds a newcomer ignores clicks, which were meant for what it replaced.
const OWN_DOING = 3000; // For how long after this screen's command a new question is taken to come of it.
const OVERTAKEN = 5000; // For how long a number is still taken to be for a roll that has just gone.
let known = new Set(), commanded = -Infinity, overtaken = -Infinity, answering;

const current = () => list.querySelector(":scope > [data-current]");
export const answerBox = () => current()?.querySelector("[data-answer]");
export const focusAnswer = () => (answerBox() ?? current()?.querySelector(".answers button"))?.focus();

function showItem(item) {
  for (const each of list.children) each.toggleAttribute("data-current", each === item);
  list.parentElement.classList.toggle("waiting", !!item);
  const others = list.children.length - 1;
  Object.assign(cycle, { hidden: others < 1, textContent: `${others} more` });
}

// What has been sent is no longer being typed, though the update may come before the reply that clears it.
function isTyping() {
  const box = document.activeElement;
  return box.matches("input:not([type]), textarea") && !box.closest("form[aria-busy]") && (box.value || box.closest("dialog"));
}

function update() {
  const items = [...list.children], fresh = items.find((each) => !known.has(each.id)), before = current();
  const isOwnDoing = performance.now() - commanded < OWN_DOING;
  // If a player answers first, the box that the GM was typing in vanishes. The rest of that number must go nowhere.
  if (answering && !answering.isConnected && !isOwnDoing) overtaken = performance.now();
  const wasAnswering = answering && !answering.isConnected && isOwnDoing;
  if (!answering?.isConnected) answering = null;
  known = new Set(items.map((each) => each.id));
  const item = (isOwnDoing && !isTyping() && fresh) || before || items[0];
  showItem(item);
  if (!item || item === before) return;
  item.setAttribute("data-arriving", "");
  setTimeout(() => item.removeAttribute("data-arriving"), SETTLING);
  // The next number typed is then the die that the command has just called for.
  if (!((isOwnDoing && fresh) || wasAnswering)) return;
  const focus = () => isTyping() || current() !== item || (byTouch() ? aimAt(answerBox()) : answerBox()?.focus());
  // The question may arrive before the reply that closes the dialog which called for it.
  dialog.open ? dialog.addEventListener("close", focus, { once: true }) : focus();
}

document.addEventListener("updated", update);
document.addEventListener("commanded", () => (commanded = performance.now()));
document.addEventListener("focusin", ({ target }) => (answering = target.matches("#owed input") ? target : null));
list.addEventListener("input", () => (commanded = -Infinity));
document.addEventListener("pointerdown", () => (overtaken = -Infinity), true);

document.addEventListener("keydown", (event) => {
  const isLate = performance.now() - overtaken < OVERTAKEN && /^([\d, ]|Enter)$/.test(event.key);
  if (!isLate || event.key === "Enter") overtaken = -Infinity;
  if (isLate) say("That roll has just been answered on another screen, so your number was not used.", true);
  else if (event.altKey && event.code === "KeyR") focusAnswer();
  else return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

document.addEventListener("click", ({ target }) => {
  const id = target.closest("[data-owes]")?.dataset.owes;
  if (target === cycle) showItem(current().nextElementSibling ?? list.firstElementChild);
  else if (id) showItem([...list.children].find((each) => each.dataset.targets === id) ?? current());
  else return;
  focusAnswer();
});

list.addEventListener("filling", ({ detail: { body, button } }) => {
  const faces = body.values.faces?.split(/[\s,]+/).filter(Boolean);
  if (button?.hasAttribute("data-as-total")) body.values = { total: body.values.faces };
  else if (faces) body.values.faces = faces;
});

update();
