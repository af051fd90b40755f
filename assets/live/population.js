// The population's tab: picking a dot, and the three phases of a step. A choice is a generation and a rank.
import { write } from "./controls.js";
import Tab, { STEPS } from "./tab.js";

const PHASE_MS = 1700;
const REACH = 12; // In the picture's own units.
const SWITCH = '<label class="switch" hidden><input type="checkbox" role="switch"> Where they end up</label>';

export default class Population extends Tab {
  constructor(...given) {
    super(...given);
    const { element, picture } = this.panels.population;
    element.querySelector("h2").insertAdjacentHTML("afterend", SWITCH);
    this.byPlace = Object.assign(element.querySelector("input"), { checked: Boolean(this.live.view.by_place) });
    this.byPlace.onchange = () => this.live.look({ by_place: this.byPlace.checked });
    this.plot = picture.container;
    this.plot.onpointermove = (event) => this.choose(this.choiceAt(event));
    this.plot.onpointerleave = () => this.choose("");
    this.element.addEventListener("focusout", ({ relatedTarget }) => this.element.contains(relatedTarget) || this.choose(""));
  }

  async draw({ population, breeding, members }, frame, asked) {
    const [before, wasPlaying] = [this.shown, this.isPlaying];
    this.isPlaying = frame.status === "playing";
    this.choices = members?.choices ?? this.choices;
    await super.draw({ members });
    // A frame that was on its way when a dot was picked would take that dot away.
    if (!population || (this.live.view.choice && !asked.choice)) return;
    this.shown = { ...population, run: frame.run };
    this.byPlace.parentElement.hidden = !population.has_places;
    const isStep = breeding && !wasPlaying && before?.run === frame.run && before.generation === population.generation - 1;
    await (isStep ? this.animate(breeding) : this.settle());
  }

  async animate({ picture, captions }) {
    this.close();
    this.plot.replaceChildren();
    this.plot.dataset.phase = 0;
    await super.draw({ population: { ...this.shown, picture } });
    this.plot.getBoundingClientRect(); // Transitions need a style to start from.
    const enter = (phase) => {
      this.plot.dataset.phase = phase;
      write(this.plot.nextElementSibling, captions[phase - 1]);
      this.timer = setTimeout(() => (phase < captions.length ? enter(phase + 1) : this.settle()), phase < captions.length ? PHASE_MS : 1.5 * PHASE_MS);
    };
    enter(1);
  }

  settle() {
    this.close();
    if (this.plot.dataset.phase) this.plot.replaceChildren();
    delete this.plot.dataset.phase;
    return super.draw({ population: this.shown });
  }

  close() {
    clearTimeout(this.timer);
  }

  choiceAt({ clientX, clientY }) {
    if (!this.shown?.x || this.plot.dataset.phase) return "";
    const pointer = new DOMPoint(clientX, clientY).matrixTransform(this.plot.firstElementChild.getScreenCTM().inverse());
    const distances = this.shown.x.map((x, rank) => Math.hypot(x - pointer.x, this.shown.y[rank] - pointer.y));
    const nearest = Math.min(...distances);
    return nearest < REACH ? `${this.shown.generation}-${distances.indexOf(nearest)}` : "";
  }

  choose(choice) {
    this.plot.style.cursor = choice ? "pointer" : "";
    if (choice !== this.live.view.choice) super.choose(choice);
  }

  inspect(choice) {
    if (!choice) return;
    this.choose(choice);
    if (!this.live.controls.isWatching) this.live.tellPage("inspect", choice);
  }

  click(event) {
    this.inspect(this.plot.contains(event.target) ? this.choiceAt(event) : event.target.closest("[data-choice]")?.dataset.choice);
  }

  // The arrow keys go from the best dot to the worst, or through the gallery.
  press(event) {
    const { choice } = this.live.view;
    if (event.key === "Enter") this.inspect(choice);
    if (event.key === "Escape") this.choose("");
    if (!STEPS[event.key] || !this.shown?.x) return;
    event.preventDefault();
    const choices = event.target === this.plot || !this.choices ? this.shown.x.map((_, rank) => `${this.shown.generation}-${rank}`) : this.choices;
    this.choose(choices[Math.min(Math.max(choices.indexOf(choice) + STEPS[event.key], 0), choices.length - 1)]);
  }
}
