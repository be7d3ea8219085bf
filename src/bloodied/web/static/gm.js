// The GM's screen: its keys, and what joins its parts.
import { dialog, openDialog, say, send } from "./actions.js";
import "./adding.js";
import { command } from "./bar.js";
import { anyChosen, choose, refresh, step } from "./selection.js";
import { stayInTouch } from "./server.js";

const OVERTAKEN = 5000; // For how many milliseconds a number is still taken to be for a roll that has just gone.
let turn, owed = [], answering, overtaken = -Infinity;

// If a player answers first, the box that the GM was typing in vanishes. The rest of that number must not become a hit.
document.addEventListener("focusin", ({ target }) => (answering = target.matches("#tray input") ? target : null));
for (const type of ["submit", "pointerdown"]) {
  document.addEventListener(type, ({ target }) => {
    if (target !== answering) [answering, overtaken] = [null, -Infinity];
  }, true);
}

function isForAnAnsweredRoll(event) {
  const isLate = performance.now() - overtaken < OVERTAKEN && /^([\d, ]|Enter)$/.test(event.key);
  if (!isLate || event.key === "Enter") overtaken = -Infinity;
  return isLate;
}

stayInTouch(() => {
  if (answering && !answering.isConnected) [answering, overtaken] = [null, performance.now()];
  refresh();
  const card = document.querySelector(".card.turn");
  if (card?.id !== turn) card?.scrollIntoView({ block: "nearest" });
  turn = card?.id;
  // Something new in the tray comes into sight, unless that would move an amount that is being entered.
  const now = [...document.querySelectorAll("#tray form")], fresh = now.find((form) => !owed.includes(form.id));
  if (!document.getElementById("amount").value) fresh?.closest(".owed").scrollIntoView({ block: "nearest" });
  // The next number typed is then the die that the hit has just called for, not a second hit.
  const amount = document.getElementById("amount"), hit = amount.form.dataset.targets.split(" ");
  if (document.activeElement === amount && !amount.value && hit.includes(fresh?.dataset.targets)) {
    fresh.querySelector("input[required]")?.focus();
  }
  owed = now.map((form) => form.id);
});

function shortcut(event) {
  if (isForAnAnsweredRoll(event)) return () => say("That roll has just been answered on another screen, so your number was not used.");
  const field = event.target.matches("input:not([type]), textarea"), typing = field && event.target.value;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const text = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
    return text && !typing && (() => send("/api/commands", { text }));
  }
  if (event.altKey && !event.ctrlKey) {
    if (event.code === "KeyR") return () => document.querySelector("#tray input:not([type]), #tray .row button")?.focus();
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key], button = document.querySelector(`[data-key="${event.code}"]`);
    return by ? () => step(by) : button && (() => button.click());
  }
  if (event.key === "Escape" && !document.querySelector(":popover-open")) return () => choose([]);
  if (event.key === "?" && !typing) return () => openDialog("/help");
  // The key itself then lands in the field that it is meant for.
  const amount = document.getElementById("amount");
  if (event.target.matches("#amount, #tray input[required]") && !typing && /^\p{L}$/u.test(event.key)) command.focus();
  else if (/^\S$/u.test(event.key) && !field && !event.target.matches("select")) (anyChosen() && /[\d+]/.test(event.key) ? amount : command).focus();
}

document.addEventListener("keydown", (event) => {
  const act = !dialog.open && shortcut(event);
  if (!act) return;
  event.preventDefault();
  act();
});

// Words that look rather than act open their dialogs.
command.form.addEventListener("submit", (event) => {
  const [, word, rest] = command.value.match(/^\s*(odds|recap|help|rules|log|encounters(?=\s*$))\b\s*(.*)/i) ?? [];
  if (!word || /^\+?\d/.test(rest) && word.toLowerCase() !== "recap") return;
  event.preventDefault();
  event.stopPropagation();
  const [name, given] = [word.toLowerCase(), encodeURIComponent(rest.replaceAll('"', "").trim())];
  const paths = { odds: `/odds?name=${given}`, recap: `/recap?span=${given || "fight"}`, rules: given ? `/rule?id=${given}` : "/help" };
  command.value = "";
  openDialog(paths[name] ?? `/${name}`);
});

document.querySelector("button[data-theme]").addEventListener("click", () => {
  const dark = (localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  document.documentElement.dataset.theme = localStorage.theme = dark ? "light" : "dark";
});
