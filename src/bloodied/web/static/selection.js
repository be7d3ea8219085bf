// Choosing creatures, and the panel that acts on them.
import { say } from "./dialogs.js";
import { amountBox, clear, draw } from "./hit.js";
import { aimAt } from "./keypad.js";
import { applyParts } from "./parts.js";
import { byTouch } from "./pointer.js";
import { bodyOf, preview } from "./sending.js";
import { request } from "./server.js";

const [turns, panel, hit, several] = ["turns", "panel", "hit", "several"].map((id) => document.getElementById(id));
export const rows = () => [...turns.querySelectorAll(".turn")];
export let chosen = [];
let fetches = 0, attack = {}, recent = [], place = 0;

function mark() {
  const at = rows().findIndex((row) => chosen.includes(row.dataset.id));
  place = chosen.length ? (at < 0 ? place : at) : 0;
  for (const row of rows()) {
    row.classList.toggle("selected", chosen.includes(row.dataset.id));
    row.querySelector(".who").setAttribute("aria-pressed", chosen.includes(row.dataset.id));
  }
  document.getElementById("hit-several").setAttribute("aria-pressed", !several.hidden);
  panel.classList.toggle("nobody", !chosen.length);
  panel.classList.toggle("of-several", chosen.length > 1);
  hit.dataset.targets = chosen.join(" ");
}

async function refresh() {
  const mine = ++fetches;
  if (!chosen.length) return;
  const query = new URLSearchParams({ ids: chosen.join(" "), recent: recent.join(" "), ...attack });
  const reply = await request(`/panel?${query}`).catch((error) => error.unanswered || say(error.message, true));
  if (mine !== fetches) return;
  panel.removeAttribute("data-loading");
  chosen = reply?.ids ?? chosen;
  mark();
  if (!reply?.parts) return;
  applyParts(reply.parts);
  hit.hidden = !reply.hits;
  draw(hit);
  preview(hit);
}

// What has been typed stays, so that a hit can be aimed at someone else. A new number takes its place.
export function choose(ids, focus = true) {
  // Until it is drawn again, the panel's buttons are still those of the last selection.
  panel.toggleAttribute("data-loading", ids.join() !== chosen.join());
  const isAnother = !ids.some((id) => chosen.includes(id));
  [chosen, attack, hit.hidden] = [ids, {}, false];
  mark();
  refresh();
  if (!ids.length) clear(hit);
  else if (focus) byTouch() ? aimAt(amountBox(hit)) : amountBox(hit).focus();
  if (isAnother) for (const each of [panel, document.getElementById("about")]) each.scrollTop = 0;
  if (isAnother) amountBox(hit).setSelectionRange(0, amountBox(hit).value.length);
  document.getElementById(`row-${ids.at(-1)}`)?.scrollIntoView({ block: "nearest" });
}

export function chooseSeveral(on) {
  several.hidden = !on;
  document.body.classList.toggle("choosing-several", on);
  mark();
}

export function step(by) {
  const all = rows(), at = all.findIndex((row) => chosen.includes(row.dataset.id));
  // If the selected foe has died and folded away, the row after it now has its place.
  const row = all.at((at < 0 ? place + Math.min(0, by) : at + by) % all.length);
  if (row) choose([row.dataset.id]);
}

turns.addEventListener("click", (event) => {
  const id = event.target.closest(".turn")?.dataset.id;
  if (!id || event.target.closest("button:not(.who)")) return;
  if (!(event.shiftKey || event.ctrlKey || event.metaKey || !several.hidden)) choose([id]);
  else choose(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id]);
});

document.addEventListener("click", ({ target }) => {
  const side = target.closest("[data-select]")?.dataset.select;
  if (side) choose(rows().filter((row) => row.matches(`.${side}:not(.foes.dead)`)).map((row) => row.dataset.id));
  else if (target.closest("#several-chosen")) chooseSeveral(false);
  else if (target.closest("#hit-several")) {
    chooseSeveral(several.hidden);
    choose([]);
  }
});

panel.addEventListener("change", ({ target }) => {
  if (!target.dataset.panel) return;
  attack = { ...attack, [target.dataset.panel]: target.value };
  if (target.dataset.panel === "target") recent = [...new Set([target.value, ...recent])].slice(0, 6);
  panel.setAttribute("data-loading", "");
  refresh();
});

// A hit that has landed is cleared, unless the next one has been begun meanwhile.
hit.addEventListener("done", ({ detail }) => {
  if (JSON.stringify(bodyOf(hit).parts) === JSON.stringify(detail.body.parts)) clear(hit);
  chooseSeveral(false);
});

document.addEventListener("updated", () => {
  mark();
  refresh();
});
