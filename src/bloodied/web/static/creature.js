// The creature page: what its form sends, drawing it again for another system or template, and leaving it.
import { isChanged, namedIn, nameOf, prepare, valueOf } from "./controls.js";
import { changedRows, isEdited, rememberRows } from "./creature_rows.js";
import { dialog, say, show } from "./dialogs.js";
import { bodyOf, preview } from "./sending.js";
import { addressOf, request } from "./server.js";

const form = document.getElementById("creature");
const typed = new Map(); // By `data-holds`. Those of a system that is not shown wait here, in case it is chosen again.
const query = () => JSON.parse(form.querySelector("[data-address]").dataset.address);
const isPlayer = () => form.querySelector("[name=player][value=yes]").checked;
let isLeaving = false, wantsAnother = false, redraws = 0;

form.addEventListener("filling", ({ detail: { body, button } }) => {
  const values = { ...body }, tried = [...document.querySelectorAll("[data-tries]")];
  for (const name in values) delete body[name];
  Object.assign(body, { query: query(), values, keep: !!form.querySelector("#keep:checked") }, changedRows(form));
  if (button) wantsAnother = button.hasAttribute("data-another");
  else body.trial = Object.fromEntries(tried.map((each) => [each.dataset.tries, valueOf(each)]));
});

function hasChanges() {
  const { values, actions, counters } = bodyOf(form);
  return !isLeaving && Object.keys(values).length + actions.length + counters.length > 0;
}

// A template is replaced only if the box is ticked once it says so.
function offerToKeep(name) {
  const box = form.querySelector("#keep"), replaces = !!box && JSON.parse(box.dataset.templates).includes(name.toLowerCase());
  if (!box || replaces === box.hasAttribute("data-replaces")) return;
  box.checked = !box.toggleAttribute("data-replaces", replaces) && box.defaultChecked;
  box.nextSibling.textContent = replaces ? "Also replace the template of this name" : "Also keep as a template";
}

function follow() {
  for (const each of form.querySelectorAll("[data-for-foes]")) each.hidden = isPlayer() && !each.querySelector(":checked");
  const count = Number(form.querySelector("[name=count]")?.value), name = form.querySelector("[name=name]").value.trim();
  const button = form.querySelector("[data-adds]");
  if (button) button.textContent = `Add ${count > 1 && !isPlayer() ? `${count} × ` : ""}${name}`;
  offerToKeep(name);
  const counters = [...form.querySelectorAll("[data-rows=counters] [data-own=label]")].map((each) => each.value).filter(Boolean);
  document.getElementById("summary-Counters").textContent = counters.join(" · ") || "Not set";
}

// Two systems may both have a plain box, such as Max HP, and then it keeps what was last typed in either.
const plainBoxes = () => [...form.querySelectorAll(":is(.number-field, .text-field) input")].map((box) => [box.labels[0].textContent, box]);

async function redraw(changes, keepsTyping = true) {
  const address = new URLSearchParams({ ...query(), ...changes }), mine = ++redraws;
  const html = await request(`/creature-form?${address}`);
  if (mine !== redraws) return;
  const rows = [...form.querySelectorAll("[data-row]")].filter(isEdited).map((row) => [row.parentElement.dataset.rows, row]);
  for (const each of form.querySelectorAll("[data-holds]")) {
    [...namedIn(each), ...each.querySelectorAll("#keep")].some(isChanged) ? typed.set(each.dataset.holds, each) : typed.delete(each.dataset.holds);
  }
  const texts = new Map(plainBoxes().filter(([, box]) => keepsTyping && isChanged(box)).map(([label, box]) => [label, box.value]));
  if (!keepsTyping) typed.clear();
  form.replaceChildren(); // First, or the new radio buttons would untick those that are kept.
  form.innerHTML = html;
  prepare(form);
  rememberRows(form);
  for (const each of form.querySelectorAll("[data-holds]")) {
    if (typed.has(each.dataset.holds)) each.replaceWith(typed.get(each.dataset.holds));
  }
  for (const [label, box] of plainBoxes()) box.value = texts.get(label) ?? box.value;
  for (const [list, row] of keepsTyping ? rows : []) {
    row.dataset.row = "";
    form.querySelector(`[data-rows=${list}]`).append(row);
  }
  history.replaceState(null, "", `?${address}`);
  follow();
  preview(form);
}

const redrawAndFocus = (selector, ...how) => redraw(...how).then(() => form.querySelector(selector).focus(), (error) => say(error.message, true));

function leave(address) {
  isLeaving = true;
  const left = sessionStorage.getItem("left");
  if (address) return location.assign(address);
  const back = new URL(left?.startsWith(addressOf("/")) ? left : document.querySelector("[data-goes-back]").dataset.goesBack, location);
  if (back.pathname === addressOf("/") && query().id) back.hash = query().id; // The Fight page selects that creature.
  location.replace(back);
}

form.addEventListener("done", () => (wantsAnother ? redrawAndFocus("[name=name]", { side: isPlayer() ? "player" : "foe" }, false) : leave()));
form.addEventListener("input", follow);
form.addEventListener("change", ({ target }) => target.id === "system" && redrawAndFocus("#system", { system: target.value }));
document.getElementById("trial").addEventListener("input", () => preview(form));

// Enter in the search chooses the first that was found.
dialog.addEventListener("submit", (event) => {
  if (event.target.id !== "templates") return;
  event.preventDefault();
  const choose = () => dialog.querySelector("[data-like]")?.click();
  event.target.addEventListener("previewed", choose, { once: true });
  preview(event.target);
});

// A phone's browser may not ask on "beforeunload", so the page's own ways out ask for themselves.
document.addEventListener("click", (event) => {
  const like = event.target.closest("[data-like]"), exit = event.target.closest("[data-back], a[href]:not([target], [download])");
  if (like) {
    dialog.close();
    redrawAndFocus("[name=name]", { like: like.dataset.like });
  } else if (exit && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    if (!hasChanges()) return leave(exit.href);
    show(document.getElementById("leaving").innerHTML);
    dialog.querySelector("[data-leave]").addEventListener("click", () => leave(exit.href));
  }
});
addEventListener("beforeunload", (event) => hasChanges() && (event.preventDefault(), (event.returnValue = true)));
addEventListener("pageshow", () => (isLeaving = false));

function reveal(element) {
  element?.closest("details")?.setAttribute("open", "");
  const focusable = "input:not([type=hidden]), select, textarea, button:not([tabindex])";
  (element?.matches(focusable) ? element : element?.querySelector(focusable))?.focus();
}

// The address may end in a field's name, as in `#ac`, or in `#actions` or `#counters`.
function revealWanted() {
  const name = location.hash.slice(1), list = [...form.querySelectorAll("[data-rows]")].find((each) => each.dataset.rows === name);
  if (name) reveal(list?.parentElement ?? namedIn(form).find((each) => nameOf(each) === name));
}
addEventListener("hashchange", revealWanted);

// A refusal starts with the label of its field, which may be folded away.
const complaint = () => form.querySelector("footer .error").textContent;
new MutationObserver((changes) => {
  if (!changes.some(({ target }) => target.matches("footer .error"))) return;
  const label = [...form.querySelectorAll(".field > :first-child")].find((each) => complaint().startsWith(`${each.textContent.trim()}:`));
  reveal(label?.parentElement);
}).observe(form, { childList: true, subtree: true });

rememberRows(form);
follow();
revealWanted();
