// What every page of the GM's has: its socket, and the keys that work everywhere.
import { command } from "./bar.js";
import "./corrections.js";
import { dialog } from "./dialogs.js";
import "./files.js";
import { send } from "./sending.js";
import { stayInTouch } from "./server.js";

function shortcut(event) {
  const isBox = event.target.matches("input:not([type=checkbox], [type=radio]), textarea"), typing = isBox && event.target.value;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const verb = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
    // In a long form, the key means the typing and not the table.
    return verb && !typing && !event.target.closest("[data-changes-only]") && (() => send("/forms", { verb }));
  }
  if (event.altKey && !event.ctrlKey) {
    const button = document.querySelector(`[data-key="${event.code}"]`);
    return button?.offsetParent && (() => event.repeat || button.click());
  }
  if (event.key === "?" && !typing) return () => document.getElementById("help").click();
  // The key itself then lands in the command bar.
  if (/^\p{L}$/u.test(event.key) && !isBox && !event.target.matches("select")) command.focus();
}

document.addEventListener("keydown", (event) => {
  const act = !dialog.open && shortcut(event);
  if (!act) return;
  event.preventDefault();
  act();
});

document.addEventListener("updated", ({ detail }) => {
  if (detail.campaign) document.title = `${document.title.split(" · ")[0]} · ${document.querySelector("#campaign span").textContent}`;
});

// No referrer is sent, so this is how a page that is one long form knows where to go back to.
addEventListener("pagehide", () => document.querySelector("[data-goes-back]") || sessionStorage.setItem("left", location.pathname + location.search));

stayInTouch();
