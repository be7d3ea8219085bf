// Talking to the server: requests, and the socket that keeps the page current.
import { applyParts } from "./parts.js";

const SILENCE = 12000; // The server speaks every five seconds.
let socket, timer, heard = 0, posting = 0, isLeaving = false, hasTriedToLeave = false;

// The key is in a cookie, which the browser sends only to addresses under this page's.
export const addressOf = (path) => (location.pathname.match(/^\/screen\/\w+/)?.[0] ?? "") + path;

// This link does not open the table now. Asked for the page again, the server follows the GM, or says what to wait for.
// A reply that is still on its way may hold a new link, so that comes first.
function leave() {
  if (posting || isLeaving || hasTriedToLeave) return;
  hasTriedToLeave = true; // Someone who chose to stay, for the sake of their typing, is not asked again.
  location.reload();
}

export async function request(path, body, signal) {
  const options = body ? { method: "POST", body: JSON.stringify(body), signal } : {};
  let response, result;
  posting += !!body;
  try {
    response = await fetch(addressOf(path), options);
    result = await (response.headers.get("content-type")?.includes("json") ? response.json() : response.text());
  } catch {
    throw Object.assign(new Error("The table cannot be reached. Try again."), { unanswered: true });
  } finally {
    posting -= !!body;
  }
  if (typeof result.link === "string") isLeaving = true; // A reply of HTML has a `link` too: every string has that method.
  if (response.status === 401) leave();
  if (!response.ok) throw Object.assign(new Error(result.error ?? "The table had a fault."), { status: response.status });
  return result;
}

function warn(text, hasWaysOut = false) {
  const banner = Object.assign(document.getElementById("offline"), { textContent: text, hidden: !text });
  if (hasWaysOut) banner.append(" ", Object.assign(document.createElement("button"), { textContent: "What to do", onclick: () => location.reload() }));
}

function retryIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(lost, delay);
}

function receive(event) {
  heard = Date.now();
  retryIn(SILENCE);
  const { parts, error, code } = JSON.parse(event.data);
  if (error) warn(error, code === "file-problem" && document.body.matches(".app"));
  if (!parts) return;
  warn("");
  hasTriedToLeave = false;
  applyParts(parts);
  document.documentElement.dataset.live = "yes";
  document.dispatchEvent(new CustomEvent("updated", { detail: parts }));
}

function connect() {
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  socket = new WebSocket(`ws://${location.host}${location.pathname}${location.search}`);
  socket.onclose = ({ code }) => {
    warn("Out of touch with the table. Reconnecting…");
    // The server closes it so when the link has stopped working, which there is no need to wait for.
    retryIn(code === 1008 ? 200 : 1000);
  };
  socket.onmessage = receive;
  retryIn(4000);
}

function lost() {
  warn("Out of touch with the table. Reconnecting…");
  connect();
  request("/api/table").catch((error) => error.status === 401 && warn(error.message));
}

// Shows the same page for another query, without loading it again.
export function watch(query) {
  history.replaceState(null, "", location.pathname + (query && `?${query}`));
  connect();
}

// After each change, the document gets an "updated" event with the parts that were sent.
export function stayInTouch() {
  addEventListener("offline", lost);
  addEventListener("online", connect);
  addEventListener("pagehide", () => (socket.onclose = null));
  addEventListener("pageshow", (event) => event.persisted && connect());
  document.addEventListener("visibilitychange", () => !document.hidden && Date.now() - heard > SILENCE / 2 && lost());
  connect();
}
