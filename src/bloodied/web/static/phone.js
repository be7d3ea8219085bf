// A player's phone. It keeps a roll and then its outcome in sight, and says whatever else happens out of sight.
import { dialog, say } from "./dialogs.js";
import "./hit.js";
import "./sending.js";
import { stayInTouch } from "./server.js";

const SETTLING = 400; // For how many milliseconds taps are ignored after a roll has come or gone, as they were meant for something else.
const main = document.querySelector("main"), rolling = document.getElementById("rolling");
const keys = () => new Set([...main.querySelectorAll("[data-key]")].map((row) => row.dataset.key));
let asked, shown, turn, settling, known = keys(); // The ids of the open question, and of the one whose outcome is in sight.

function arrange(isFirst = false) {
  const open = document.querySelector("#asked > *")?.dataset.question, was = rolling.hidden;
  const answered = document.getElementById("outcome").dataset.answered.split(" ");
  const lastTurn = turn;
  turn = document.getElementById("whose").dataset.turn;
  if (turn !== lastTurn) shown = undefined; // The outcome gives way, and stays in the story.
  if (open !== asked && asked !== undefined) shown = asked;
  if (!answered.includes(shown)) shown = undefined;
  rolling.hidden = open === undefined && shown === undefined;
  main.toggleAttribute("data-rolling", !rolling.hidden);
  rolling.toggleAttribute("data-asked", open !== undefined);
  rolling.toggleAttribute("data-outcome", shown !== undefined);
  if (!isFirst && (open !== asked || was !== rolling.hidden)) {
    main.setAttribute("data-arriving", "");
    clearTimeout(settling);
    settling = setTimeout(() => main.removeAttribute("data-arriving"), SETTLING);
    if (open !== undefined || was !== rolling.hidden || main.scrollTop > rolling.offsetHeight - main.clientHeight) main.scrollTop = 0;
    if (open !== undefined) document.getElementById("turns").open = false;
  }
  asked = open;
}

function isInSight(row) {
  const box = row.getBoundingClientRect(), thumb = document.getElementById("thumb").getBoundingClientRect();
  return !dialog.open && !document.getElementById("turns").open && box.top >= main.offsetTop && box.bottom <= Math.min(thumb.top, innerHeight);
}

function tell(hasOutcome) {
  const news = [...main.querySelectorAll("[data-tells]")].filter((row) => !known.has(row.dataset.key));
  known = keys();
  if (!hasOutcome && news.some((row) => !isInSight(row))) say(news.slice(0, 2).map((row) => row.querySelector("p").textContent).join(" "));
}

document.addEventListener("updated", ({ detail: parts }) => {
  arrange();
  tell("outcome" in parts && shown !== undefined);
});

rolling.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-moves-on]")) return;
  shown = undefined;
  arrange();
});
rolling.addEventListener("filling", ({ target: form, detail: { body } }) => {
  const box = [...form.elements].find((each) => each.matches("[data-total-box]"));
  if (box) body.values.total = box.value;
});

// The hit builder shows its own preview.
dialog.addEventListener("previewing", (event) => {
  if (event.target.matches(".hit") || event.target.querySelector("input").value) return;
  event.preventDefault();
  event.target.querySelector(".preview").replaceChildren();
});
dialog.addEventListener("previewed", ({ target, detail }) => {
  if (!target.matches(".hit")) target.querySelector(".preview").innerHTML = detail.preview ?? "";
});

arrange(true);
stayInTouch();
