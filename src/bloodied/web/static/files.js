// A form with `data-reads-file` shows what a file would do, and shows it again whenever the form changes.
import { dialog } from "./dialogs.js";
import { morph } from "./parts.js";
import { request } from "./server.js";
import { bodyWithFile } from "./sending.js";

let timer, asked = 0;

async function read(form) {
  const mine = ++asked, result = form.querySelector(".result"), complaint = form.querySelector(".error");
  if (!form.querySelector("[type=file]:enabled")?.files[0] && !form.querySelector("textarea[name=pasted]:enabled")?.value.trim()) return;
  result.classList.add("reading");
  const reply = await bodyWithFile(form).then((body) => request(form.dataset.post, body)).catch((error) => ({ error: error.message }));
  if (mine !== asked) return;
  result.classList.remove("reading");
  complaint.textContent = reply.error ?? "";
  // After an error the last preview stays, since the choice at fault is among its controls.
  if (reply.result) morph(result, `<div class="result" aria-live="polite">${reply.result}</div>`);
}

// Only the source that is in sight is sent. What was chosen for another file does not hold for this one.
function startAfresh(form, control) {
  for (const part of form.querySelectorAll("[data-source]")) {
    part.hidden = part.dataset.source !== form.elements.source.value;
    for (const each of part.querySelectorAll("input, select, textarea")) each.disabled = part.hidden;
  }
  if (control.type === "file") for (const each of form.querySelectorAll("[data-of-the-file]")) each.value = "";
  form.querySelector(".result").replaceChildren();
  form.querySelector(".error").replaceChildren();
}

let headings;

dialog.addEventListener("input", ({ target }) => {
  const form = target.closest("[data-reads-file]");
  if (!form) return;
  const before = headings;
  if (target.name === "pasted") headings = target.value.trim().split("\n")[0];
  if (target.matches("[type=file], [name=source], [data-of-the-file]") || headings !== before) startAfresh(form, target);
  form.querySelector("[name=confirm]")?.setAttribute("disabled", ""); // It was for the preview that is now out of date.
  asked++;
  clearTimeout(timer);
  timer = setTimeout(read, target.matches("textarea, input:not([type])") ? 300 : 0, form);
});
