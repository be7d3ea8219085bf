// Whether a finger is in use. A laptop may have a touch screen and a tablet a mouse, so this goes by the last press.
let isTouch = matchMedia("(pointer: coarse)").matches;
document.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);

// Giving a box the focus would then bring up a keyboard that nobody asked for.
export const byTouch = () => isTouch;
