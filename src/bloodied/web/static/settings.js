// The Settings page: its unsaved changes, the house rules as a file, and the colours.
import { isChanged, namedIn } from "./controls.js";
import { say } from "./dialogs.js";
import { request } from "./server.js";

const form = document.getElementById("rulings"), byId = (id) => document.getElementById(id);

function count() {
  const changed = namedIn(form).filter(isChanged).length;
  form.toggleAttribute("data-unsaved", changed > 0);
  if (!byId("save")) return;
  byId("unsaved").textContent = changed ? `${changed} unsaved ${changed === 1 ? "change" : "changes"}` : "";
  byId("save").disabled = byId("discard").hidden = !changed;
}

function showSaved({ saved }) {
  const focused = document.activeElement.id;
  byId("options").innerHTML = saved;
  form.querySelector(".error").replaceChildren();
  count();
  byId(focused)?.focus({ preventScroll: true });
}

function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  Object.assign(document.createElement("a"), { href, download: "house-rules.toml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

form.addEventListener("input", count);
document.addEventListener("updated", count);
form.addEventListener("done", ({ detail: { reply } }) => (reply.file ? download(reply.file) : showSaved(reply)));
byId("discard")?.addEventListener("click", () => request("/options").then(showSaved, (error) => say(error.message, true)));

// Once it is saved, the name is no longer typing that updates must leave alone.
byId("naming").addEventListener("done", () => (byId("campaign-name").defaultValue = byId("campaign-name").value));

for (const choice of byId("theme").querySelectorAll("input")) choice.checked = choice.value === (localStorage.theme ?? "");
byId("theme").addEventListener("change", ({ target }) => {
  document.documentElement.dataset.theme = localStorage.theme = target.value;
});
