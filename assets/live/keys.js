// The keys of the Evolve page and of the lessons.
const KEYS = { " ": "play", k: "play", s: "step", r: "reset", p: "present", v: "next-tab" };
export const TYPING = 'input:not([type="range"], [type="checkbox"]), textarea, select, [role="dialog"]';

// A key presses its button, unless it is meant for whatever has the focus.
export function listenToKeys(root, keys = KEYS) {
  const listening = new AbortController();
  const press = (event) => {
    if (!root.isConnected) return listening.abort();
    // A dialog loses the focus when a rerun replaces the button that had it, and would then miss Escape.
    const close = document.querySelector('[role="dialog"] > button[aria-label="Close"]');
    if (close && event.key === "Escape" && event.target === document.body) close.click();
    if (close) return;
    const name = event.key === "Escape" && "presenting" in root.dataset ? "present" : keys[event.key.toLowerCase()];
    const button = root.querySelector(`[data-control="${name}"]`);
    const takers = event.key === " " ? `${TYPING}, button, a, input:not([type="range"]), summary` : TYPING;
    if (!button?.offsetParent || event.ctrlKey || event.metaKey || event.altKey || event.target.closest?.(takers)) return;
    event.preventDefault();
    event.stopPropagation();
    button.click();
  };
  document.addEventListener("keydown", press, { capture: true, signal: listening.signal });
  // A clicked control would keep the focus, and so take Space for itself. One that was reached with Tab may.
  const dropFocus = ({ target, detail }) => {
    if (detail || target.dataset.control === "present") setTimeout(() => document.activeElement.closest(".neuro-live :is(button, .switch input)")?.blur());
  };
  document.addEventListener("click", dropFocus, { signal: listening.signal });
}
