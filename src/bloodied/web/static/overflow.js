// A row keeps its height, so the conditions that do not fit in it are counted instead. The panel shows them all.
const ROOM_FOR_THE_COUNT = 30;

function fit() {
  const rows = [...document.querySelectorAll(".turn .state")];
  for (const row of rows) for (const each of row.children) each.classList.remove("cut");
  // All is measured before anything is changed, so that the page is laid out only once.
  const cut = rows.map((row) => {
    const items = [...row.children], edge = row.getBoundingClientRect().right, endsAt = (each) => each.getBoundingClientRect().right;
    return items.length && endsAt(items.at(-1)) > edge ? items.slice(1).filter((each) => endsAt(each) > edge - ROOM_FOR_THE_COUNT) : [];
  });
  rows.forEach((row, at) => {
    for (const each of cut[at]) each.classList.add("cut");
    row.dataset.more = cut[at].length ? `+${cut[at].length}` : "";
    row.title = cut[at].map((each) => each.textContent.trim().replace(/^End /, "")).join(", ");
  });
}

document.addEventListener("updated", fit);
addEventListener("resize", fit);
fit();
