// The dialogs of odds, which any of the GM's pages may open.
import { dialog } from "./dialogs.js";
import "./hit.js";

// A number is compared over a range, which starts round its present value. A choice is compared over all of its values.
function showRange() {
  const menu = dialog.querySelector("#odds-vary");
  if (!menu) return;
  const range = menu.selectedOptions[0].dataset.range?.split(" ");
  ["low", "high"].forEach((name, at) => {
    menu.form[name].value = range?.[at] ?? "";
    menu.form[name].closest(".field").hidden = !range;
  });
}

dialog.addEventListener("shown", showRange);
dialog.addEventListener("change", ({ target }) => target.id === "odds-vary" && showRange());

// An answer must not pass for that of a question which has since been changed.
dialog.addEventListener("input", ({ target }) => target.closest(".solving")?.classList.add("outdated"));
dialog.addEventListener("submit", ({ target }) => target.classList.remove("outdated"));
dialog.addEventListener("done", ({ target }) => {
  if (target.matches(".solving:not([data-at-once])")) setTimeout(() => target.querySelector(".result").scrollIntoView({ block: "nearest" }));
});
