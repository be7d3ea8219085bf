// Talking to the server: requests, and the socket that keeps the page current.
import { applyParts } from "./parts.js";

const SILENCE = 12000; // The server speaks every five seconds.
let socket, timer, heard = 0;

// The key is in a cookie, which the browser sends only to addresses under this page's.
export const addressOf = (path) => location.pathname.replace(/\/[^/]*$/, "") + path;

export async function request(path, body) {
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  let response, result;
  try {
    response = await fetch(addressOf(path), options);
    result = await (response.headers.get("content-type")?.includes("json") ? response.json() : response.text());
  } catch {
    throw Object.assign(new Error("The table cannot be reached. Try again."), { unanswered: true });
  }
  if (!response.ok) throw Object.assign(new Error(result.error ?? "The table had a fault."), { status: response.status });
  return result;
}

function warn(text) {
  Object.assign(document.getElementById("offline"), { textContent: text, hidden: !text });
}

function retryIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(lost, delay);
}

function receive(event) {
  heard = Date.now();
  retryIn(SILENCE);
  const { parts, error } = JSON.parse(event.data);
  if (error) warn(error);
  if (!parts) return;
  warn("");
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
  socket.onclose = () => {
    warn("Out of touch with the table. Reconnecting…");
    retryIn(1000);
  };
  socket.onmessage = receive;
  retryIn(4000);
}

function lost() {
  warn("Out of touch with the table. Reconnecting…");
  connect();
  request("/api/table").catch((error) => {
    if (error.status !== 401) return;
    socket.onclose = null;
    clearTimeout(timer);
    warn(error.message);
  });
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
