// What a person does in an arena: touching it with the pointer or the keyboard, and holding keys to play.
import { TYPING } from "./keys.js";

const AIM_STEP = 0.04;
const AIMS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// `onTouch` gets a point of the page. With the focus on the canvas, the arrows move `aim` and Enter touches there.
export function listenToTouches(canvas, aim, onTouch) {
  let shares = [0.5, 0.5];
  canvas.onclick = (event) => onTouch(event.clientX, event.clientY);
  canvas.onmousedown = (event) => event.preventDefault(); // A click would take the focus, and then show the aim.
  canvas.onkeydown = (event) => {
    const box = canvas.getBoundingClientRect();
    if (event.key === "Enter") onTouch(box.left + shares[0] * box.width, box.top + shares[1] * box.height);
    if (!(event.key in AIMS)) return;
    event.preventDefault();
    shares = shares.map((share, axis) => Math.min(Math.max(share + AIM_STEP * AIMS[event.key][axis], 0), 1));
    Object.assign(aim.style, { left: `${100 * shares[0]}%`, top: `${100 * shares[1]}%` });
  };
}

// Calls `onChange` with a bit for each of `keys` that is held. It returns a function that stops listening.
export function listenToHeldKeys(element, keys, onChange, onEscape) {
  const listening = new AbortController();
  let held = 0;
  const hold = (bits) => bits !== held && onChange((held = bits));
  const notice = (event) => {
    if (!element.isConnected) return listening.abort();
    const isOurs = event.key in AIMS || event.key === "Escape";
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey || event.target.closest?.(TYPING)) return;
    event.preventDefault();
    event.stopPropagation();
    const bit = keys.includes(event.key) ? 1 << keys.indexOf(event.key) : 0;
    if (event.key === "Escape") onEscape();
    else hold(event.type === "keydown" ? held | bit : held & ~bit);
  };
  // On the window, so that it hears a key before the page's own shortcuts do.
  for (const type of ["keydown", "keyup"]) addEventListener(type, notice, { capture: true, signal: listening.signal });
  addEventListener("blur", () => hold(0), { signal: listening.signal });
  return () => listening.abort();
}
