// The shared screen. Nobody scrolls it, so it makes its rows as large as will fit, and follows the turn.
import { stayInTouch } from "./server.js";

const main = document.querySelector("main"), order = document.getElementById("order");
const LAYOUTS = [[2, 1], [2, 0.85], [3, 0.85], [3, 0.7], [4, 0.6]]; // Columns, and the size of the type.

function fit() {
  for (const [columns, scale] of LAYOUTS) {
    order.style.cssText = `--columns: ${columns}; --scale: ${scale}`;
    if (main.scrollHeight <= main.clientHeight) break;
  }
}

let turn;

function update() {
  fit();
  const now = order.querySelector(".now");
  if (now?.id !== turn) now?.scrollIntoView({ block: "center" });
  turn = now?.id;
}

document.addEventListener("updated", update);
addEventListener("resize", fit);
update();
stayInTouch();
