// The Settings page: its unsaved changes, the house rules as a file, and the colours.
import { isChanged, namedIn } from "./controls.js";
import { dialog, say } from "./dialogs.js";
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

// Lists are sent whole, so the server is told how they began, and can see what another screen has changed since.
const before = (list) => JSON.parse(list.dataset.was);
form.addEventListener("filling", ({ detail: { body, button } }) => {
  const lists = namedIn(form).filter((each) => each.dataset.name in body);
  if (!button?.dataset.post) body.lists_before = Object.fromEntries(lists.map((each) => [each.dataset.name, before(each)]));
});
dialog.addEventListener("filling", ({ target, detail: { body } }) => {
  const rows = target.matches("#house-table") && target.querySelector("[data-name=rows]");
  if (rows) body.rows_before = before(rows);
});

function addUpPercentages() {
  const boxes = [...dialog.querySelectorAll(".stepper input")], total = byId("table-total");
  if (total) total.textContent = `In all: ${boxes.reduce((sum, box) => sum + (parseInt(box.value, 10) || 0), 0)}%`;
}
for (const type of ["shown", "input"]) dialog.addEventListener(type, addUpPercentages);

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
