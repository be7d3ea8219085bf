import "./actions.js";
import { stayInTouch } from "./server.js";

let asked = document.querySelector("#asked form")?.id;

stayInTouch(() => {
  const form = document.querySelector("#asked form");
  if (form && form.id !== asked && !document.activeElement.matches("input")) scrollTo(0, 0);
  asked = form?.id;
});
