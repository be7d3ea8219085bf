// Talking to the server: requests, and the socket that keeps the page current.

const SILENCE = 12000; // The server speaks every five seconds.

// The key is in a cookie, which the browser sends only to addresses under this page's.
export const addressOf = (path) => location.pathname.replace(/\/[^/]*$/, "") + path;

export async function request(path, body) {
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(addressOf(path), options).catch(() => {
    throw Object.assign(new Error("The table cannot be reached. Try again."), { unsent: true });
  });
  const json = response.headers.get("content-type")?.includes("json");
  const result = json ? await response.json() : await response.text();
  if (!response.ok) throw Object.assign(new Error(result.error ?? "The table had a fault."), { status: response.status });
  return result;
}

// What a person has typed, ticked or unfolded is theirs, and no update may touch it.
const THEIRS = new Set(["checked", "open", "aria-busy"]);
const isTheirs = (name, node) => THEIRS.has(name) || (name === "value" && node.matches("input:not([type])"));

export function morph(id, html) {
  Idiomorph.morph(document.getElementById(id), html, {
    morphStyle: "innerHTML",
    callbacks: { beforeAttributeUpdated: (name, node) => !isTheirs(name, node) },
  });
}

function warn(text) {
  Object.assign(document.getElementById("offline"), { textContent: text, hidden: !text });
}

export function stayInTouch(onUpdate = () => {}) {
  const shown = {};
  let socket, timer, heard = 0;

  function retryIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(lost, delay);
  }

  function connect() {
    if (socket) {
      socket.onclose = socket.onmessage = null;
      socket.close();
    }
    socket = new WebSocket(`ws://${location.host}${addressOf("/updates")}`);
    socket.onclose = () => {
      warn("Out of touch with the table. Reconnecting…");
      retryIn(1000);
    };
    socket.onmessage = (event) => {
      heard = Date.now();
      retryIn(SILENCE);
      const { parts, error } = JSON.parse(event.data);
      if (error) warn(error);
      if (!parts) return;
      warn("");
      for (const [id, html] of Object.entries(parts)) if (html !== shown[id]) morph(id, (shown[id] = html));
      onUpdate();
    };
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

  addEventListener("offline", lost);
  addEventListener("online", connect);
  document.addEventListener("visibilitychange", () => !document.hidden && Date.now() - heard > SILENCE / 2 && lost());
  connect();
}
