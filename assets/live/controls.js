// The toolbar, the timeline and the texts.
import { listenToKeys } from "./keys.js";

const PACES = [1, 2, 5, 10, 20, 30, 60, 120, 300, 1000, null];
const CHOICE_MS = 400;

export class Controls {
  constructor(root, command, look, tellPage) {
    this.root = root;
    this.champions = [];
    const control = (name) => root.querySelector(`[data-control="${name}"]`);
    [this.play, this.step, this.pace, this.timeline] = ["play", "step", "pace", "timeline"].map(control);
    const goOn = (name) => {
      look({ at: null });
      const wait = this.choiceArrivesAt - performance.now();
      if (wait > 0) setTimeout(() => command(name), wait);
      else command(name);
    };
    this.play.onclick = () => (root.dataset.status === "playing" ? command("pause") : goOn("play"));
    this.step.onclick = () => goOn("step");
    control("reset").onclick = () => goOn("reset");
    this.pace.max = PACES.length - 1;
    this.pace.oninput = () => command("pace", PACES[this.pace.value] ? { pace: PACES[this.pace.value] } : {});
    // The last position is the present, and each one before it a champion.
    this.timeline.oninput = () => look({ at: this.champions[this.timeline.value] ?? null, size: null });
    control("prune").onchange = (event) => look({ prune: event.target.checked });
    this.truth = control("truth");
    this.truth.onchange = () => look({ against_truth: this.truth.checked });
    this.stop = control("stop");
    this.stop.onchange = () => command("stop-when-solved", { on: this.stop.checked });
    control("activations").onchange = (event) => look({ activations: event.target.value });
    for (const name of ["present", "share"]) control(name).onclick = () => tellPage(name);
    listenToKeys(root);
    this.noticeChoices();
  }

  // A choice in the sidebar reaches the server more slowly than a command. Play just after one is meant for the new run.
  noticeChoices() {
    const listening = new AbortController();
    const notice = ({ target }) => {
      if (!this.root.isConnected) return listening.abort();
      if (target.closest?.('[data-testid="stSidebar"]')) this.choiceArrivesAt = performance.now() + CHOICE_MS;
    };
    for (const type of ["change", "click"]) document.addEventListener(type, notice, { capture: true, signal: listening.signal });
  }

  get isWatching() {
    return this.root.dataset.hidden.includes("controls");
  }

  arrange(hidden, presenting) {
    this.root.dataset.hidden = hidden.join(" ");
    this.root.toggleAttribute("data-presenting", presenting);
    write(this.root.querySelector('[data-control="present"]'), presenting ? "Leave" : "Present");
  }

  show(frame, view) {
    if (this.root.dataset.status !== frame.status) this.root.dataset.status = frame.status;
    write(this.play.querySelector("[data-label]"), frame.status === "playing" ? "Pause" : "Play");
    this.play.disabled = !frame.can_go_on;
    this.step.disabled = !frame.can_go_on || frame.status === "finished";
    this.truth.parentElement.hidden = !frame.has_axes;
    this.stop.parentElement.hidden = frame.stops_when_solved === null;
    this.stop.checked = frame.stops_when_solved;
    this.pace.value = PACES.indexOf(frame.pace);
    write(this.pace.nextElementSibling, frame.pace ? `${frame.pace} a second` : "unlimited");
    this.pace.title = `${frame.texts["pace-unit"]} a second`;
    this.timeline.max = this.champions.length;
    this.timeline.value = view.at === null ? this.champions.length : this.champions.findLastIndex((born) => born <= view.at);
    for (const element of this.root.querySelectorAll("[data-text]")) write(element, frame.texts[element.dataset.text]);
    for (const plot of this.root.querySelectorAll("[data-alt]")) plot.ariaLabel = frame.texts[plot.dataset.alt];
  }

  showOffline(isGone) {
    this.root.dataset.status = "offline";
    const gone = this.isWatching ? "This run is not being shared now." : "Opening the run again. If nothing happens, reload and find it under Runs.";
    write(this.root.querySelector('[data-text="message"]'), isGone ? gone : "The server does not answer. This page keeps trying.");
  }
}

export function write(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
}
