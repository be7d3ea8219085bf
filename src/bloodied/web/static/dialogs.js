// The one dialog, and the line that says what has just happened.
import { isChanged, namedIn, prepare } from "./controls.js";
import { byTouch } from "./pointer.js";
import { request } from "./server.js";

export const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
let fading, opened = 0;

export function say(text, isError = false) {
  toast.textContent = text;
  toast.classList.toggle("refused", isError);
  // An open dialog covers everything that is not inside it.
  (dialog.open ? dialog : document.body).append(toast);
  clearTimeout(fading);
  if (text) fading = setTimeout(say, 7000, "");
}

export function show(html) {
  document.body.append(toast);
  dialog.innerHTML = html;
  dialog.classList.toggle("for-players", !!dialog.querySelector("[data-for-players]"));
  dialog.classList.toggle("wide", !!dialog.querySelector("[data-wide]"));
  prepare(dialog);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  const box = !byTouch() && dialog.querySelector("input:not([type]):not(details *), select:not(details *), textarea");
  (dialog.querySelector("[autofocus]") || box || dialog.querySelector("button")).focus({ preventScroll: true });
  dialog.dispatchEvent(new CustomEvent("shown", { bubbles: true }));
  dialog.querySelector("[data-at-once]")?.requestSubmit();
}

export async function openDialog(path) {
  const mine = ++opened;
  try {
    const html = await request(path);
    if (mine === opened) show(html);
  } catch (error) {
    say(error.message, true);
  }
}

dialog.addEventListener("close", () => dialog.open || document.body.append(toast));

// Esc is easily pressed twice, so it does not close a form that has much typing in it. Cancel does.
const hasMuchTyping = () => dialog.open && namedIn(dialog).some((each) => each.matches("textarea, [data-list]") && isChanged(each));

function keepTyping(event) {
  if (!hasMuchTyping()) return;
  event.preventDefault();
  say("This form has changes. Close it with Cancel to throw them away.");
}

// The key is caught wherever the focus is, since a browser lets "cancel" be refused only once. A phone's Back sends no key.
document.addEventListener("keydown", (event) => event.key === "Escape" && keepTyping(event));
dialog.addEventListener("cancel", (event) => event.target === dialog && keepTyping(event));

// The browser asks before the page is left with such a form open, or with changes in one that is `data-unsaved`.
addEventListener("beforeunload", (event) => {
  if (!hasMuchTyping() && !document.querySelector("[data-unsaved]")) return;
  event.preventDefault();
  event.returnValue = true;
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.dialog) openDialog(button.dataset.dialog);
  else if (button?.hasAttribute("data-close")) dialog.close();
});
