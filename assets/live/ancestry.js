// The Ancestry tab: buttons, keys and a strip that walk along the champion's line.
import { write } from "./controls.js";
import Tab, { STEPS } from "./tab.js";

const WALK = `<div class="walk">
  <span data-place></span>
  <button type="button" name="first" title="Key: Home">First</button>
  <button type="button" name="back" title="Key: left arrow">Back</button>
  <button type="button" name="next" title="Key: right arrow">Next</button>
  <button type="button" name="sheltered" title="The next change that did harm at first, and that a species sheltered">Next sheltered</button>
  <button type="button" name="newest" title="Go to the latest champion, and follow it. Key: End">Champion</button>
</div>`;

export default class Ancestry extends Tab {
  constructor(element, tab, live) {
    super(element, tab, live);
    element.querySelector("h2").insertAdjacentHTML("afterend", WALK);
    element.querySelector(".caption").insertAdjacentHTML("afterend", '<p class="caption detail"></p>');
    element.querySelector(".caption").role = "status";
    element.querySelector(".walk").onkeydown = (event) => this.press(event);
    element.addEventListener("pointermove", (event) => event.buttons && this.pickOnStrip(event));
  }

  async draw(parts) {
    await super.draw(parts);
    if (parts.ancestry) {
      this.shown = parts.ancestry;
      const { line, step, last, sheltered, detail, is_latest: isLatest } = this.shown;
      write(this.element.querySelector(".detail"), detail);
      this.element.querySelector('[name="sheltered"]').hidden = !this.shown.has_species;
      const place = last > 0 ? `Step ${step} of ${last}` : "";
      write(this.element.querySelector("[data-place]"), isLatest ? place : `${place} to an earlier champion`);
      const useless = { first: step <= 1, back: step <= 1, next: step >= last, sheltered: !sheltered.length };
      for (const button of this.element.querySelectorAll(".walk button")) button.ariaDisabled = Boolean(useless[button.name]);
      // The first step stays until the viewer moves. A run that has none yet is followed instead.
      if (!this.live.view.choice) this.choose(last > 0 ? `${line} ${step}` : "newest");
    }
  }

  // Quick presses count on from the step that was last asked for, if that has yet to arrive.
  get place() {
    const { choice } = this.live.view;
    const [line, step] = choice.split(" ");
    return step && choice !== this.shown.choice ? { line, step: Number(step) } : this.shown;
  }

  goTo(step, line = this.shown.line) {
    const { last } = this.shown;
    if (last > 0) this.choose(`${line} ${Math.min(Math.max(step, 1), last)}`);
  }

  move(name) {
    const { line, step } = this.place;
    const { sheltered } = this.shown;
    if (name === "newest") this.choose(name);
    else if (name !== "sheltered") this.goTo({ first: 1, back: step - 1, next: step + 1 }[name], line);
    else if (sheltered.length) this.goTo(sheltered.find((later) => later > step) ?? sheltered[0]);
  }

  click(event) {
    if (event.target.matches(".walk button") && this.shown) {
      this.move(event.target.name);
      // The arrow keys then go on from here.
      if (event.detail) this.element.querySelector(".drawing").focus({ preventScroll: true });
    }
    this.pickOnStrip(event);
  }

  pickOnStrip({ target, clientX }) {
    if (!target.matches(".strip")) return;
    const { left, width } = target.getBoundingClientRect();
    this.goTo(Math.floor(((clientX - left) / width) * (this.shown.last + 1)));
  }

  press(event) {
    const name = { Home: "first", End: "newest" }[event.key] ?? { "-1": "back", 1: "next" }[STEPS[event.key]];
    if (!name || !this.shown) return;
    event.preventDefault();
    this.move(name);
  }
}
