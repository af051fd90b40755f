// A tab's panels, each with a title, a picture, a caption and download buttons. A tab that needs more extends this.
// In a picture, `data-tip` is shown on hovering. `data-choice` is sent back as the view's `choice` on a click, and the
// arrow keys go through the choices in the order of the markup. The server marks the present one with `data-chosen`.
import { write } from "./controls.js";
import { addDownloadButtons } from "./download.js";
import { Picture } from "./picture.js";
import { showTips } from "./pointer.js";

const PANEL = '<header><h2></h2></header><div class="drawing" tabindex="0" role="group"></div><p class="caption"></p>';
export const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export default class Tab {
  constructor(element, { panels }, live) {
    Object.assign(this, { element, live, panels: {} });
    for (const [name, share] of Object.entries(panels)) {
      const panel = element.appendChild(Object.assign(document.createElement("section"), { className: "panel", innerHTML: PANEL }));
      panel.dataset.panel = name;
      panel.style.flexGrow = share;
      const picture = new Picture(panel, () => live.refresh());
      this.panels[name] = { element: panel, picture };
      addDownloadButtons(panel.querySelector("header"), `the ${name} panel`, () => live.fetchFigure(name));
      showTips(live.root.querySelector(".tip"), picture.container, () => {});
    }
    element.addEventListener("click", (event) => this.click(event));
    element.addEventListener("keydown", (event) => event.target.matches(".drawing") && this.press(event));
  }

  // What the tab adds to the query of each frame and download.
  get query() {
    return { aspects: Object.values(this.panels).map(({ picture }) => picture.aspect).join(" ") };
  }

  // `parts` holds the contents that have changed, by name. It is also given the frame, and the view that asked for it.
  async draw(parts) {
    for (const [name, { element, picture }] of Object.entries(this.panels)) {
      if (!parts[name]) continue;
      write(element.querySelector("h2"), (picture.container.ariaLabel = parts[name].title));
      write(element.querySelector(".caption"), parts[name].caption);
      await picture.show(parts[name].picture);
    }
  }

  // Called when another tab takes its place. It is made anew if it is opened again.
  close() {}

  choose(choice) {
    this.live.look({ choice });
  }

  click({ target }) {
    const chosen = target.closest("[data-choice]");
    if (chosen) this.choose(chosen.dataset.choice);
  }

  press(event) {
    const marks = [...this.element.querySelectorAll("[data-choice]:not(.leaving)")];
    const choices = [...new Set(marks.map((mark) => mark.dataset.choice))];
    if (!STEPS[event.key] || !choices.length) return;
    event.preventDefault();
    const asked = this.live.view.choice;
    const now = choices.includes(asked) ? asked : marks.find((mark) => "chosen" in mark.dataset)?.dataset.choice;
    this.choose(choices[Math.min(Math.max(choices.indexOf(now) + STEPS[event.key], 0), choices.length - 1)]);
  }
}
