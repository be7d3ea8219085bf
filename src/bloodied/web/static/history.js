// The History page.
document.getElementById("who").addEventListener("change", ({ target }) => {
  location.assign(target.value ? `history?${new URLSearchParams({ who: target.value })}` : "history");
});
