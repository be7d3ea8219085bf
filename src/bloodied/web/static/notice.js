// The page that stands in for one that cannot be shown. It asks until the answer changes.
import "./sending.js";
import { addressOf } from "./server.js";

const { notice } = document.querySelector("main").dataset;

async function ask() {
  const response = await fetch(location.href, { headers: { Accept: "text/html" } }).catch(() => null);
  if (response && ![notice, "busy"].includes(response.headers.get("notice"))) location.reload();
  else setTimeout(ask, 1500);
}

// Its address may be a download's, under which the usual links would lead nowhere.
for (const link of document.querySelectorAll("[data-page]")) link.href = addressOf(link.dataset.page);

// Nothing can bring these back, and they would use up the requests that strangers are allowed.
if (!["keyless", "revoked", "not-found"].includes(notice)) setTimeout(ask, 1000);
