// Choosing creatures, and the panel that acts on them.
import { say, send } from "./actions.js";
import { morph, request } from "./server.js";

const [panel, quick, amount, picks] = ["panel", "quick", "amount", "picks"].map((id) => document.getElementById(id));
const cards = () => [...document.querySelectorAll("#cards .card")];
let chosen = [], part = "", fetches = 0;

export const anyChosen = () => chosen.length > 0;

export async function refresh() {
  const picked = cards().filter((card) => chosen.includes(card.dataset.id));
  chosen = picked.map((card) => card.dataset.id);
  for (const card of cards()) card.querySelector(".top input").checked = picked.includes(card);
  panel.hidden = !anyChosen();
  quick.dataset.targets = chosen.join(" ");
  document.getElementById("chosen").textContent = picked.map((card) => card.dataset.name).join(", ");
  const mine = ++fetches;
  if (!anyChosen()) return;
  const parts = await request(`/panel?ids=${chosen.join("+")}`).catch((error) => say(error.message));
  if (!parts || mine !== fetches) return;
  morph("picks", parts.picks);
  morph("about", parts.about);
  const radio = part && picks.querySelector(`[type=radio][value="${CSS.escape(part)}"]`);
  if (radio) radio.checked = true;
  picks.querySelector("[type=hidden]")?.remove();
  part = "";
}

export function choose(ids, clickedPart = "", keepTyped = false) {
  [chosen, part] = [ids, clickedPart];
  if (!keepTyped) {
    quick.reset();
    picks.replaceChildren();
    document.getElementById("about").replaceChildren();
  }
  // The part must count even if Enter comes before the panel has loaded.
  if (part) picks.append(Object.assign(document.createElement("input"), { type: "hidden", name: "part", value: part }));
  refresh();
  if (anyChosen()) {
    amount.focus();
    quick.scrollIntoView({ block: "nearest" });
    document.getElementById(`card-${chosen.at(-1)}`)?.scrollIntoView({ block: "nearest" });
  }
}

export function step(by) {
  const all = cards(), at = all.findIndex((card) => chosen.includes(card.dataset.id));
  const card = all.at((at < 0 && by < 0 ? -1 : at + by) % all.length);
  card?.scrollIntoView({ block: "nearest" });
  if (card) choose([card.dataset.id]);
}

document.getElementById("cards").addEventListener("click", (event) => {
  const id = event.target.closest(".card")?.dataset.id;
  if (!id || event.target.closest("[data-dialog]")) return;
  if (event.shiftKey || event.ctrlKey || event.metaKey || event.target.matches("input")) {
    choose(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id], "", true);
  } else choose([id], event.target.closest("[data-part]")?.dataset.part);
});

document.addEventListener("click", (event) => {
  const { select, do: verb } = event.target.closest("button")?.dataset ?? {};
  if (select) choose(cards().filter((card) => card.classList.contains(select)).map((card) => card.dataset.id));
  else if (verb) send("/forms", { verb, targets: chosen });
  if (event.detail && event.target.closest("#picks, #quick .keypad")) amount.focus();
});

quick.addEventListener("sent", () => picks.querySelector("[type=hidden]")?.remove());
