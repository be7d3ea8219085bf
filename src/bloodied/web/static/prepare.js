// The Prepare page: adding with one click, and the controls that save as soon as they are changed.
import "./bestiary.js";
import { dialog, say } from "./dialogs.js";
import { inOrder, send } from "./sending.js";
import { watch } from "./server.js";

const head = () => document.getElementById("encounter-head").dataset;
const encounter = () => head().name;
const show = (query) => watch(new URLSearchParams(query).toString());

// A monster that is in the encounter shows how many there are.
function markChosen() {
  const counts = new Map([...document.querySelectorAll(".kind")].map(({ dataset }) => [dataset.name.toLowerCase(), dataset.count]));
  for (const button of document.querySelectorAll("[data-monster]")) {
    const count = counts.get(button.dataset.monster.toLowerCase());
    if (count === button.dataset.count) continue;
    count ? (button.dataset.count = count) : delete button.dataset.count;
    button.classList.toggle("strong", !!count);
    button.closest("tr").classList.toggle("chosen", !!count);
    button.setAttribute("aria-label", `Add ${button.dataset.monster}${count ? `: ${count} so far` : ""}`);
  }
}

// An encounter that is suddenly empty may have another name now, as after Undo. One of its foes finds it again.
let shown = { ...head() };
document.addEventListener("updated", () => {
  const { name, foe } = shown;
  shown = { ...head() };
  if (foe && !shown.foe && shown.name === name) show({ in: name, foe });
});

document.addEventListener("updated", markChosen);
document.addEventListener("listed", markChosen);
document.addEventListener("picked", ({ detail: { monster, bestiary } }) => send("/prepare/add", { encounter: encounter(), monster, bestiary }));

// Once it is sent, a control counts as unedited again, so that it follows the table.
async function save(control) {
  const isBox = control.type === "checkbox", [now, usual] = isBox ? ["checked", "defaultChecked"] : ["value", "defaultValue"];
  const before = control[usual];
  if (control[now] === before) return;
  control[usual] = control[now];
  try {
    await inOrder(control.dataset.saves, { ...JSON.parse(control.dataset.with), [isBox ? "on" : "count"]: control[now] });
  } catch (error) {
    control[now] = control[usual] = before;
    say(error.message, true);
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.dataset.saves) save(target);
  else if (target.matches("[data-varied]")) show({ in: encounter(), vary: target.value });
});

// The arrow keys change a stepper's box without a "change" event.
document.addEventListener("keyup", ({ key, target }) => /^Arrow(Up|Down)$/.test(key) && target.dataset.saves && save(target));

document.addEventListener("click", async (event) => {
  // The second click of a double click would delete whichever encounter is shown next.
  if (!event.target.closest("[data-forget]") || event.detail > 1) return;
  const name = encounter();
  try {
    await inOrder("/forms", { verb: "encounter", values: { edge: "forget", name } });
    show({});
    say(`${name} is deleted. Undo brings it back.`);
  } catch (error) {
    say(error.message, true);
  }
});

dialog.addEventListener("shown", () => dialog.querySelector("#encounter-name")?.select());
dialog.addEventListener("done", ({ target, detail }) => target.id === "naming" && show({ in: detail.body.name.trim() }));
markChosen();
