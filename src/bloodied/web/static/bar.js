// The command bar: completion, history, and sending what is typed.
import { dialog, say, show } from "./dialogs.js";
import { finish, inOrder } from "./sending.js";
import { request } from "./server.js";

export const command = document.getElementById("command");
const list = document.getElementById("offers");
const history = [];
let offers = [], offeredFor = "", active = -1, recalled = 0;

function draw() {
  list.replaceChildren(...offers.map((offer, at) => {
    const item = Object.assign(document.createElement("li"), { id: `offer-${at}` });
    item.setAttribute("role", "option");
    item.setAttribute("aria-selected", at === active);
    item.append(offer.text, Object.assign(document.createElement("small"), { textContent: offer.about }));
    item.onpointerdown = (event) => (event.preventDefault(), accept(offer));
    return item;
  }));
  list.hidden = !offers.length;
  command.setAttribute("aria-expanded", !list.hidden);
  active < 0 ? command.removeAttribute("aria-activedescendant") : command.setAttribute("aria-activedescendant", `offer-${active}`);
}

function close() {
  [offers, offeredFor, active] = [[], "", -1];
  draw();
}

async function suggest() {
  const text = command.value;
  const reply = text && (await request(`/complete?text=${encodeURIComponent(text)}`).catch(() => null));
  if (text !== command.value || document.activeElement !== command) return;
  [offers, offeredFor, active] = [reply?.offers ?? [], text, -1];
  draw();
}

function accept(offer) {
  if (!offer) return;
  const kept = [...offeredFor].slice(0, [...offeredFor].length - offer.replaces).join("");
  command.value = kept + offer.text + (offer.text.endsWith("=") ? "" : " ");
  close();
  suggest();
}

command.addEventListener("input", () => ((active = -1), suggest()));
command.addEventListener("blur", close);
command.addEventListener("keydown", async (event) => {
  const by = event.altKey ? 0 : { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by && offers.length) {
    active = (Math.max(active, by < 0 ? 0 : -1) + by + offers.length) % offers.length;
    draw();
  } else if (by) {
    recalled = Math.min(history.length, Math.max(0, recalled + by));
    command.value = history[recalled] ?? "";
  } else if (event.key === "Enter" && active >= 0) accept(offers[active]);
  else if (event.key === "Escape" && offers.length) (event.stopPropagation(), close());
  else if (event.key === "Tab" && !event.shiftKey && command.value && (offers.length || offeredFor !== command.value) && !command.dataset.left) {
    event.preventDefault();
    if (offeredFor !== command.value) await suggest();
    accept(offers[Math.max(0, active)]);
  } else if (event.key !== "Enter" || command.value.trim()) return;
  event.preventDefault();
});

// After Escape, Tab leaves the bar as it would any other field.
command.addEventListener("keyup", (event) => (command.dataset.left = event.key === "Escape" ? "yes" : ""));

function showLookup({ lookup, explanation }) {
  show('<header class="heading"><h2 id="dialog-title"></h2><button class="btn quiet push" data-close>Close</button></header><div class="lookup" data-wide tabindex="0" role="document"></div>');
  dialog.querySelector("h2").textContent = lookup[0].toUpperCase() + lookup.slice(1);
  dialog.querySelector(".lookup").textContent = explanation.join("\n");
}

// The bar empties at once, so that the next command can be typed while this one is on its way.
command.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = command.value;
  command.value = "";
  recalled = history.push(text);
  close();
  try {
    const reply = await inOrder("/api/commands", { text });
    reply.lookup ? showLookup(reply) : finish({ said: reply.explanation.slice(0, 3).join(" ") });
  } catch (error) {
    command.value ||= text;
    say(error.message, true);
  }
});
