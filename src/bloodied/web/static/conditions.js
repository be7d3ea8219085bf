// The dialog of conditions: typing narrows the list, and Enter takes the one that is left.
const dialog = document.getElementById("dialog");
const isSearch = (box) => box.matches("#condition input[name=label]");
const choices = () => [...dialog.querySelectorAll(".choices button")];

// The others keep their places, so that nothing moves under the pointer.
dialog.addEventListener("input", ({ target }) => {
  for (const each of isSearch(target) ? choices() : []) each.disabled = !each.value.toLowerCase().startsWith(target.value.trim().toLowerCase());
});

dialog.addEventListener("keydown", (event) => {
  const left = event.key === "Enter" && isSearch(event.target) && event.target.value.trim() ? choices().filter((each) => !each.disabled) : [];
  if (left.length !== 1) return;
  event.preventDefault();
  left[0].click();
});
