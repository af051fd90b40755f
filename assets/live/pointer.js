// Hovering, clicking, zooming and panning in the diagram.
const MAX_ZOOM = 12;

export function followPointer(root, container, onNode, onPick) {
  if (onPick) noticeClicks(container, onPick);
  showTips(root.querySelector(".tip"), container, onNode);
  zoomAndPan(root.querySelector('[data-control="fit"]'), container);
}

// The end of a drag is no click.
function noticeClicks(container, onPick) {
  let pressed;
  container.addEventListener("pointerdown", (event) => (pressed = event));
  container.addEventListener("click", (event) => {
    if (pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > 4) return;
    onPick(event.target.closest(".node, .edge")?.dataset.key ?? "");
  });
}

export function showTips(tip, container, onNode) {
  let pointer = null;
  let node = null;
  const update = () => {
    const part = pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest("[data-tip]");
    tip.hidden = !part;
    if (part) {
      tip.textContent = part.dataset.tip;
      tip.style.left = `${Math.max(4, pointer.x - tip.offsetWidth / 2)}px`;
      tip.style.top = `${pointer.y + 26}px`;
    }
    const hovered = part?.classList.contains("node") ? part.dataset.key : null;
    if (hovered !== node) onNode((node = hovered));
  };
  const moveTo = (position) => {
    pointer = position;
    update();
  };
  container.addEventListener("pointermove", (event) => moveTo({ x: event.clientX, y: event.clientY }));
  container.addEventListener("pointerleave", () => moveTo(null));
  // The network also changes under a pointer that keeps still.
  new MutationObserver(update).observe(container, { subtree: true, childList: true, attributeFilter: ["data-tip"] });
  container.addEventListener("transitionend", update);
}

function zoomAndPan(fit, container) {
  let [x, y, zoom] = [0, 0, 1];
  const place = (left, top, scale) => {
    const within = (offset, size) => Math.min(0, Math.max(offset, size * (1 - scale)));
    [x, y, zoom] = [within(left, container.clientWidth), within(top, container.clientHeight), scale];
    container.firstElementChild.style.transform = zoom > 1 ? `translate(${x}px, ${y}px) scale(${zoom})` : "";
    fit.hidden = zoom === 1;
  };
  const wheel = (event) => {
    event.preventDefault();
    const box = container.getBoundingClientRect();
    const [pointerX, pointerY] = [event.clientX - box.left, event.clientY - box.top];
    const scale = Math.min(Math.max(zoom * Math.exp(-event.deltaY / 400), 1), MAX_ZOOM);
    place(pointerX - ((pointerX - x) * scale) / zoom, pointerY - ((pointerY - y) * scale) / zoom, scale);
  };
  container.addEventListener("wheel", wheel, { passive: false });
  container.addEventListener("pointermove", (event) => event.buttons && place(x + event.movementX, y + event.movementY, zoom));
  fit.onclick = () => place(0, 0, 1);
}
