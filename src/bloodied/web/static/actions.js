// What buttons and forms do, as their data attributes say. Every page shares this.
import { addressOf, request } from "./server.js";

export const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
const attempts = new WeakMap();
const outdated = new WeakSet(); // Forms that were changed while their result was on its way.
let fading, queue = Promise.resolve();

export function say(text) {
  toast.textContent = text;
  clearTimeout(fading);
  if (text) fading = setTimeout(say, 7000, "");
}

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

// Commands go one at a time, so that they arrive in the order given.
function inOrder(path, body) {
  const sent = queue.then(() => request(path, body));
  queue = sent.catch(() => {});
  return sent;
}

export function send(path, body) {
  return inOrder(path, { ...body, id: newId() }).then(() => say(""), (error) => say(error.message));
}

export function show(html) {
  dialog.innerHTML = html;
  dialog.classList.toggle("for-players", !!dialog.querySelector("[data-for-players]"));
  for (const box of dialog.querySelectorAll("[data-mixed]")) box.indeterminate = true;
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  (dialog.querySelector("[autofocus]") ?? dialog.querySelector("button")).focus();
  dialog.querySelector("[data-at-once]")?.requestSubmit();
}

export const openDialog = (path) => request(path).then(show, (error) => say(error.message));

export function changed(control) {
  if (control.hasAttribute("data-mixed")) return !control.indeterminate;
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  if (!control.options) return control.value !== control.defaultValue;
  return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
}

function valuesOf(form, button) {
  const values = {};
  for (const control of button?.hasAttribute("data-alone") ? [] : form.elements) {
    if (!control.name || control.matches("button, [type=file], [type=radio]:not(:checked)")) continue;
    if (form.hasAttribute("data-changes-only") && !control.required && !changed(control)) continue;
    values[control.name] = control.type === "checkbox" ? (control.checked ? "yes" : "no") : control.value;
    if (control.multiple) values[control.name] = [...control.selectedOptions].map((option) => option.value).join(",");
  }
  if (button?.name) values[button.name] = button.value;
  return values;
}

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(reader.result.split(",")[1] ?? ""),
      onerror: () => reject(new Error("That file cannot be read. Choose it again.")),
    });
    reader.readAsDataURL(file);
  });
}

function submission(form, button) {
  const values = valuesOf(form, button);
  if (form.dataset.post) return [form.dataset.post, values];
  if (!form.dataset.verb) return ["/api/commands", values];
  let verb = button?.dataset.verb ?? form.dataset.verb;
  if (verb === "damage" && /^\+/.test(values.amount)) [verb, values.amount] = ["heal", values.amount.slice(1)];
  if (verb === "heal") delete values.type;
  if (button?.hasAttribute("data-as-total")) [values.total, values.faces] = [values.faces, ""];
  const half = [...form.querySelectorAll("[data-half]:checked")].map((box) => box.dataset.half);
  return ["/forms", { verb, values, half, question: form.dataset.question, targets: form.dataset.targets?.split(" ").filter(Boolean) }];
}

// The link is fetched, not visited, so that the browser's history gets only the address that it leads to.
const follow = (link) => fetch(link, { headers: { Accept: "text/html" } }).then(({ url }) => location.replace(url));

function showLookup({ lookup, explanation }) {
  show('<div class="row heading"><h2 id="dialog-title"></h2><button class="quiet" data-close aria-label="Close">✕</button></div><div class="lookup" tabindex="0" role="document"></div>');
  dialog.querySelector("h2").textContent = lookup[0].toUpperCase() + lookup.slice(1);
  dialog.querySelector(".lookup").textContent = explanation.join("\n");
}

function finish(form, reply) {
  if (reply.go) follow(reply.go);
  else if (reply.dialog) show(reply.dialog);
  else if (reply.result) form.querySelector(".result").innerHTML = reply.result;
  else if (reply.lookup) showLookup(reply);
  else if (dialog.contains(form)) dialog.close();
}

// A form outside a dialog empties at once, so that the next command can be typed while this one is on its way.
function empty(form) {
  const typed = [...form.querySelectorAll("input:not([type])")].map((input) => [input, input.value]);
  if (!form.closest("dialog, .welcome")) form.reset();
  return () => typed.forEach(([input, value]) => (input.value ||= value));
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target, complaint = form.querySelector(".error");
  if (form.hasAttribute("aria-busy") && !form.matches("#bar, #quick")) {
    if (!event.submitter && form.querySelector(".result")) outdated.add(form);
    return;
  }
  const [path, body] = submission(form, event.submitter);
  // Sending the same thing again after a lost reply reuses its id, so it counts once.
  const last = attempts.get(form), text = JSON.stringify(body);
  const id = last?.text === text ? last.id : newId();
  attempts.delete(form);
  const refill = empty(form);
  form.setAttribute("aria-busy", "true");
  form.dispatchEvent(new CustomEvent("sent", { detail: body }));
  try {
    for (const input of form.querySelectorAll("[type=file]")) if (input.files[0]) body[input.name] = await encoded(input.files[0]);
    const reply = await (form.dataset.post ? request : inOrder)(path, { ...body, id });
    say("");
    complaint?.replaceChildren(reply.notice ?? "");
    if (!(outdated.has(form) && reply.result)) finish(form, reply);
  } catch (error) {
    if (error.unsent) attempts.set(form, { text, id });
    refill();
    form.dispatchEvent(new CustomEvent("refused"));
    complaint ? (complaint.textContent = error.message) : say(error.message);
  } finally {
    form.removeAttribute("aria-busy");
    if (outdated.delete(form) && form.isConnected && dialog.open) form.requestSubmit();
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  button.closest("[popover]")?.hidePopover();
  if (button.dataset.dialog) openDialog(button.dataset.dialog);
  else if (button.dataset.command) send("/api/commands", { text: button.dataset.command });
  else if (button.dataset.page) open(addressOf(button.dataset.page), "_blank", "noreferrer");
  else if (button.hasAttribute("data-close")) dialog.close();
  else if (button.hasAttribute("data-digit")) {
    const field = button.form.querySelector("input[required]"), { digit } = button.dataset;
    field.value = digit ? field.value + digit : field.value.slice(0, -1);
  }
});

// A preview is only true of what was typed when it was asked for.
dialog.addEventListener("input", () => {
  const stale = dialog.querySelector("[data-of-what-is-typed]");
  stale?.matches("button") ? stale.remove() : stale?.replaceChildren();
});

// A correction's text is the entry's own for a change, blank for a forgotten command, and of no use for a strike.
dialog.addEventListener("change", ({ target }) => {
  if (target.matches("[data-at-once] select, [data-previews]")) target.form.requestSubmit();
  if (!target.matches("[data-post='/correct'] [type=radio]")) return;
  const { text } = target.form.elements;
  text.value = target.value === "insert" ? "" : text.defaultValue;
  text.disabled = target.value === "strike";
});

// The second tap of a double tap would land on whatever took the first one's place, such as the next roll.
let tapped = { at: -Infinity };
document.addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest(":is(.owed, #propose) button:not([data-digit])")) return;
  const again = event.timeStamp - tapped.at < 450 && Math.hypot(event.clientX - tapped.x, event.clientY - tapped.y) < 30;
  if (again) {
    event.preventDefault();
    event.stopPropagation();
  } else tapped = { at: event.timeStamp, x: event.clientX, y: event.clientY };
}, true);

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
