// Shows SVG from the server by changing the elements already there, so that keyed parts glide and fade.
const FADE_MS = 250;
const SLOW_FADE_MS = 900;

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
    await Promise.all([...next.querySelectorAll("image")].map(decode));
    this.container.style.setProperty("--delay", slowly ? `${SLOW_FADE_MS}ms` : "0s");
    if (this.container.firstElementChild) morph(this.container.firstElementChild, next, slowly ? SLOW_FADE_MS : FADE_MS);
    else this.container.append(next);
  }
}

// An image that is not decoded yet would be blank for a frame.
function decode(element) {
  return Object.assign(new Image(), { src: element.getAttribute("href") }).decode();
}

function morph(shown, next, fadeMs) {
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
    else shown.appendChild(child).animate({ opacity: 0, offset: 0 }, FADE_MS);
  }
  for (const child of unmatched.values()) {
    child.classList.add("leaving");
    child.animate({ opacity: 0 }, { duration: fadeMs, fill: "forwards" });
    // A timer, because a hidden tab finishes no animation and would collect every part that ever left.
    setTimeout(() => child.remove(), fadeMs);
  }
}
