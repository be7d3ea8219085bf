// It runs before the page is drawn, so that the other theme never flashes.
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;

// Until the other scripts have come, a button would do nothing, and a form would load the page afresh.
document.documentElement.toggleAttribute("data-starting", true);
document.addEventListener("DOMContentLoaded", () => document.documentElement.removeAttribute("data-starting"));
document.addEventListener("submit", (event) => document.documentElement.hasAttribute("data-starting") && event.preventDefault());
