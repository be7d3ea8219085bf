// The first page, and the list of all campaigns.
import "./sending.js";
import { request } from "./server.js";

// If another screen has opened a campaign, the refusal takes this one there too.
setInterval(() => document.hidden || request("/campaigns/key").catch(() => {}), 1500);

// After a renaming or a restore, the list is out of date.
document.addEventListener("done", ({ detail }) => detail.reply.say && location.reload());

const box = document.getElementById("find");

function find() {
  const words = box.value.toLowerCase().split(/\s+/), rows = [...document.querySelectorAll(".campaigns > li")];
  for (const row of rows) row.hidden = !words.every((word) => `${row.children[0].textContent} ${row.children[1].textContent}`.toLowerCase().includes(word));
  document.getElementById("none-found").textContent = rows.every((row) => row.hidden) ? "No campaign fits that." : "";
}

box?.addEventListener("input", find);
if (box?.value) find(); // It was typed in before this script came.
