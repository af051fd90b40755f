// Shows SVG from the server by changing the elements already there, so that keyed parts glide and fade.
const FADE_MS = 250;
const SLOW_FADE_MS = 900;
const HURRIED_MS = 150; // Pictures that follow each other faster than this jump, or no glide would ever arrive.
const CALM = matchMedia("(prefers-reduced-motion: reduce)");

export class Picture {
  constructor(panel, onResize) {
    this.container = panel.querySelector(".drawing");
    this.measure(this.container.getBoundingClientRect());
    new ResizeObserver(([entry]) => {
      this.measure(entry.contentRect);
      onResize();
    }).observe(this.container);
  }

  measure({ width, height }) {
    this.aspect = Math.min(Math.max(width / height || 1, 0.3), 8).toFixed(2);
  }

  // `slowly` lets the parts that go fade out before the others move.
  async show(markup, { slowly = false } = {}) {
    const template = document.createElement("template");
    template.innerHTML = markup;
    const next = template.content.firstElementChild;
    await Promise.all([...next.querySelectorAll("image")].map(preload));
    const hurried = performance.now() - this.shownAt < HURRIED_MS;
    this.shownAt = performance.now();
    const fadeMs = CALM.matches ? 0 : slowly ? SLOW_FADE_MS : hurried ? 0 : FADE_MS;
    this.container.style.setProperty("--glide", slowly ? `${FADE_MS}ms ${SLOW_FADE_MS}ms` : `${fadeMs}ms`);
    if (this.container.firstElementChild) morph(this.container.firstElementChild, next, fadeMs);
    else this.container.append(next);
  }
}

// An image that is not loaded yet would be blank for a frame.
function preload(element) {
  return new Promise((onload, onerror) => Object.assign(new Image(), { onload, onerror, src: element.getAttribute("href") }));
}

function morph(shown, next, fadeMs) {
  if (shown.isEqualNode(next)) return;
  for (const name of shown.getAttributeNames()) {
    if (name !== "style" && !next.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  if ((next.firstElementChild ?? shown.firstElementChild)?.dataset.key) morphByKey(shown, next, fadeMs);
  else if (next.firstElementChild && shown.firstElementChild) morphInOrder(shown, next, fadeMs);
  else if (shown.innerHTML !== next.innerHTML) shown.replaceChildren(...next.childNodes);
}

function morphInOrder(shown, next, fadeMs) {
  const [olds, news] = [[...shown.children], [...next.children]];
  news.forEach((child, index) => {
    if (!olds[index]) shown.append(child);
    else if (olds[index].tagName === child.tagName) morph(olds[index], child, fadeMs);
    else olds[index].replaceWith(child);
  });
  olds.slice(news.length).forEach((child) => child.remove());
}

function morphByKey(shown, next, fadeMs) {
  const staying = [...shown.children].filter((child) => !child.classList.contains("leaving"));
  const unmatched = new Map(staying.map((child) => [child.dataset.key, child]));
  for (const child of [...next.children]) {
    const old = unmatched.get(child.dataset.key);
    unmatched.delete(child.dataset.key);
    if (old) morph(old, child, fadeMs);
    else shown.appendChild(child).animate({ opacity: 0, offset: 0 }, fadeMs);
  }
  for (const child of unmatched.values()) {
    child.classList.add("leaving");
    child.animate({ opacity: 0 }, { duration: fadeMs, fill: "forwards" });
    // A timer, because a hidden tab finishes no animation and would collect every part that ever left.
    setTimeout(() => child.remove(), fadeMs);
  }
}
