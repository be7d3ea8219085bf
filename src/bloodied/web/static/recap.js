// A recap of a long campaign takes a while, so its page asks for it.
import { request } from "./server.js";

const recap = document.getElementById("recap"), { span, gm } = recap.dataset;
document.getElementById("print").addEventListener("click", () => print());
request("/recap", { span, gm }).then(
  ({ result }) => (recap.innerHTML = result),
  (error) => (recap.textContent = error.message),
);
