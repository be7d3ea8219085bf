// The Add form. Each system has its own sheet and each template its own values, so choosing one fetches the form again.
import { changed, dialog, say, show } from "./actions.js";
import { request } from "./server.js";

let fetches = 0;

function templateOf(form) {
  const { name, like } = form.elements, wanted = (like?.value || name.value).trim().toLowerCase();
  return [...(like?.list.options ?? [])].find((each) => each.value.toLowerCase() === wanted)?.value ?? "";
}

dialog.addEventListener("input", async ({ target }) => {
  const form = target.closest("form[data-verb=add]");
  if (!form) return;
  if (target.name === "shown-monster") form.elements.like.value = "none";
  const like = templateOf(form), system = target.name === "system" ? target.value : "";
  const player = like && !form.elements.like.value && form.elements.player.checked ? "yes" : "";
  const isOther = like !== (form.dataset.template ?? "") || player !== (form.dataset.player ?? "");
  if (!system && !isOther) return;
  Object.assign(form.dataset, { template: like, player });
  const mine = ++fetches, query = new URLSearchParams({ verb: "add", like, player, system: system || (like ? "" : form.elements.system.value) });
  const html = await request(`/form?${query}`).catch((error) => say(error.message));
  if (!html || mine !== fetches || !form.isConnected || !dialog.open || form.hasAttribute("aria-busy")) return;
  const typed = [...form.elements].filter((each) => each.name && each.name !== "system" && changed(each));
  const focused = document.activeElement.name;
  show(html);
  const fresh = dialog.querySelector("form");
  Object.assign(fresh.dataset, { template: like, player });
  for (const { name, type, value, checked } of typed) {
    if (fresh.elements[name]?.type === type) Object.assign(fresh.elements[name], { value, checked });
  }
  fresh.elements[focused]?.focus();
});
