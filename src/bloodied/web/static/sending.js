// What buttons and forms send, as their data attributes say, and what is done with the reply. Every page shares this.
import { valuesOf } from "./controls.js";
import { dialog, openDialog, say, show } from "./dialogs.js";
import "./keypad.js";
import { applyParts } from "./parts.js";
import { byTouch } from "./pointer.js";
import { addressOf, request, watch } from "./server.js";

const unanswered = new Map(); // The ids of requests whose replies were lost, by what they held.
const previews = new WeakMap();
let queue = Promise.resolve();

// Sending the same thing again after a lost reply uses the same id, so it counts once.
async function once(path, body, signal) {
  const key = path + JSON.stringify(body), lost = unanswered.get(key);
  const id = lost && Date.now() - lost.at < 120000 ? lost.id : crypto.getRandomValues(new Uint32Array(3)).join("-");
  unanswered.delete(key);
  try {
    return await request(path, { ...body, id }, signal);
  } catch (error) {
    if (error.unanswered) unanswered.set(key, { id, at: Date.now() });
    throw error;
  }
}

// Commands go one at a time, so that they arrive in the order given.
export function inOrder(path, body) {
  document.dispatchEvent(new CustomEvent("commanded"));
  const sent = queue.then(() => once(path, body));
  queue = sent.catch(() => {});
  return sent;
}

// A link with a key is fetched, not visited, so that the browser's history gets only the address that it leads to.
const follow = (link) => fetch(link, { headers: { Accept: "text/html" } }).then(({ url }) => location.replace(url), () => location.reload());

function isLogInSight() {
  const box = document.getElementById("latest")?.getBoundingClientRect();
  return box && box.top < innerHeight && document.elementFromPoint(box.left + 5, box.top + 5)?.closest("#latest");
}

// `source` is the form or the button that was used.
export function finish(reply, source) {
  if (reply.parts) applyParts(reply.parts);
  if ((reply.link || reply.go) && dialog.contains(source)) dialog.close(); // Or leaving would seem to lose what it held.
  if (reply.link) follow(reply.link);
  else if (reply.go) location.assign(addressOf(reply.go));
  else if (reply.dialog) show(reply.dialog);
  else if (reply.open) openDialog(reply.open);
  else if (reply.result) source.querySelector(".result").innerHTML = reply.result;
  else if (dialog.contains(source) && !source.closest("[data-stays-open]")) dialog.close();
  say(reply.say ?? (reply.said && !isLogInSight() ? reply.said : ""));
}

export async function send(path, body, source = null) {
  try {
    finish(await inOrder(path, body), source);
  } catch (error) {
    say(error.message, true);
  }
}

// A form with `data-verb` is sent as a command. A listener for "filling" may add to the body, or change it.
export function bodyOf(form, button) {
  const values = button?.hasAttribute("data-alone") ? {} : valuesOf(form);
  if (button?.name) values[button.name] = button.value;
  const { verb, targets = "", question } = form.dataset;
  const body = verb ? { verb: button?.dataset.verb ?? verb, values, targets: targets.split(" ").filter(Boolean), question } : values;
  form.dispatchEvent(new CustomEvent("filling", { bubbles: true, detail: { body, button } }));
  return body;
}

function encoded(input) {
  const [file] = input.files, most = Number(input.dataset.most);
  if (file.size > most) throw new Error(`${file.name} is too large: the limit is ${most / 1e6} MB.`);
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(reader.result.split(",")[1] ?? ""),
      onerror: () => reject(new Error("That file cannot be read. Choose it again.")),
    });
    reader.readAsDataURL(file);
  });
}

export async function bodyWithFile(form, button) {
  const body = bodyOf(form, button), input = form.querySelector("[type=file]:enabled");
  return input?.files[0] ? { ...body, file_name: input.files[0].name, file: await encoded(input) } : body;
}

// What a form with `data-slow="while-open"` asks is given up once its dialog goes, which frees the server for other work.
let whileOpen = new AbortController();

function giveUp() {
  whileOpen.abort();
  whileOpen = new AbortController();
}

dialog.addEventListener("shown", giveUp);
dialog.addEventListener("close", () => dialog.open || giveUp());

// Nothing is cleared before the reply, so a form that is refused stays just as it was.
async function submit(form, button) {
  const complaint = form.querySelector(".error[role=alert]");
  const signal = form.dataset.slow === "while-open" ? whileOpen.signal : undefined;
  form.setAttribute("aria-busy", "true");
  try {
    const body = await bodyWithFile(form, button);
    const path = button?.dataset.post ?? form.dataset.post ?? "/forms";
    const reply = await (form.hasAttribute("data-slow") ? once : inOrder)(path, body, signal);
    complaint?.replaceChildren(reply.notice ?? "");
    form.dispatchEvent(new CustomEvent("done", { bubbles: true, detail: { body, reply } }));
    finish(reply, form);
  } catch (error) {
    if (signal?.aborted) return;
    complaint && form.isConnected ? (complaint.textContent = error.message) : say(error.message, true);
  } finally {
    form.removeAttribute("aria-busy");
  }
}

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  if (!event.target.hasAttribute("aria-busy")) submit(event.target, event.submitter);
});

// A form with `data-preview` is sent there whenever it changes. One request is out at a time, and only the last is shown.
export async function preview(form) {
  if (previews.has(form)) return previews.set(form, "outdated");
  const asking = new CustomEvent("previewing", { bubbles: true, cancelable: true });
  if (!form.dispatchEvent(asking)) return;
  previews.set(form, "sent");
  const reply = await request(form.dataset.preview, bodyOf(form)).catch((error) => ({ error: error.message }));
  const isOutdated = previews.get(form) === "outdated";
  previews.delete(form);
  if (isOutdated) return preview(form);
  if (reply.parts) applyParts(reply.parts);
  form.dispatchEvent(new CustomEvent("previewed", { bubbles: true, detail: reply }));
}

const previewAll = (root) => root.querySelectorAll("form[data-preview]:not(dialog:not([open]) *)").forEach(preview);
document.addEventListener("updated", () => previewAll(document));
document.addEventListener("shown", () => previewAll(dialog));
document.addEventListener("input", ({ target }) => {
  const form = target.form ?? target.closest("form");
  form?.querySelector(".error[role=alert]")?.replaceChildren(); // It was about the form as it was sent.
  if (form?.dataset.preview) preview(form);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-send], [data-query]");
  if (button?.dataset.send) send(button.dataset.post ?? "/forms", JSON.parse(button.dataset.send), button);
  else if (button) watch(button.dataset.query);
});

// The second click of a double click is dropped, whatever has come under the pointer since the first.
let last = { at: -Infinity };
document.addEventListener("click", (event) => {
  const isAgain = (event.detail > 1 || (event.detail && byTouch())) && event.timeStamp - last.at < 450;
  if (isAgain && Math.hypot(event.clientX - last.x, event.clientY - last.y) < 20) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.target.closest("[data-send], [data-dialog], form button:not([type=button])")?.matches(":not([data-repeats])")) {
    last = { at: event.timeStamp, x: event.clientX, y: event.clientY };
  }
}, true);
