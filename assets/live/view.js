// Polls for frames, one request at a time, and hands each part to whatever draws it.
import { Charts } from "./charts.js";
import { Controls } from "./controls.js";
import { addDownloadButtons, svgImage } from "./download.js";
import { Picture } from "./picture.js";
import { followPointer } from "./pointer.js";

const BUSY_FRAME_MS = 33;
const IDLE_FRAME_MS = 250;
const RETRY_MS = 1000;

export class LiveView {
  constructor(root, base) {
    this.root = root;
    this.base = base;
    this.versions = {};
    this.view = { at: null, size: null, prune: false, node: null, activations: "champion" };
    this.network = new Picture(this.panel("network"), () => this.refresh());
    this.prediction = new Picture(this.panel("prediction"), () => this.refresh());
    this.charts = new Charts(root, base, () => this.refresh(), (size) => this.look({ at: null, size }));
    this.controls = new Controls(root, (name, query) => this.command(name, query), (change) => this.look(change));
    followPointer(root, this.network.container, (node) => this.look({ node }));
    for (const name of ["network", "prediction"]) {
      addDownloadButtons(this.panel(name), (format) => svgImage(this[name].container.firstElementChild, format));
    }
  }

  panel(name) {
    return this.root.querySelector(`[data-panel="${name}"]`);
  }

  connect({ token, revision }, rerunPage) {
    this.address = new URL(`live/${token}/`, this.base);
    this.pageRevision = revision;
    if (revision >= this.revision) clearTimeout(this.rerunTimer);
    this.rerunPage = rerunPage;
    this.closed = false;
    this.polling ??= this.poll();
    this.refresh();
  }

  close() {
    this.closed = true;
  }

  look(change) {
    Object.assign(this.view, change);
    this.charts.outdate();
    this.refresh();
  }

  refresh() {
    this.hurry = true;
    this.wake?.();
  }

  // Commands go one after another, so that the last click wins.
  command(name, query = {}) {
    const address = new URL(`${name}?${new URLSearchParams(query)}`, this.address);
    const send = () => fetch(address, { method: "POST" }).catch(() => null);
    this.commands = (this.commands ?? Promise.resolve()).then(send);
    this.refresh();
  }

  async poll() {
    while (!this.closed) {
      const started = performance.now();
      this.hurry = false;
      const period = await this.drawNextFrame().catch((error) => this.showTrouble(error));
      await new Promise((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, this.hurry ? 0 : started + period - performance.now());
      });
    }
    this.polling = null;
  }

  async drawNextFrame() {
    const commands = this.commands;
    await commands;
    const view = { ...this.view };
    const request = fetch(new URL(`frame?${this.query(view)}`, this.address));
    // A chart takes as long to draw as a frame takes to arrive, so the two happen at once.
    this.charts.drawWaiting();
    const response = await request;
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    const frame = await response.json();
    if (commands !== this.commands) return 0;
    if (this.run !== frame.run && (view.at ?? view.size) !== null) {
      this.look({ at: null, size: null });
      return 0;
    }
    await this.draw(frame, view);
    return frame.status === "playing" || this.charts.outdated ? BUSY_FRAME_MS : IDLE_FRAME_MS;
  }

  query(view) {
    const [red, green, blue] = getComputedStyle(this.root).color.match(/[\d.]+/g).map(Number);
    const wanted = {
      ...view,
      dark: red + green + blue > 384,
      network_aspect: this.network.aspect,
      prediction_aspect: this.prediction.aspect,
      chart: this.charts.next(),
      have: Object.values(this.versions).join(" "),
    };
    return new URLSearchParams(Object.entries(wanted).filter(([, value]) => value !== null));
  }

  async draw(frame, view) {
    const { network, prediction, scores, timeline, ...charts } = frame.parts;
    if (prediction) await this.prediction.show(prediction.content);
    if (network) await this.network.show(network.content, { slowly: view.prune && !this.pruned });
    if (scores) Object.assign(this.root.querySelector(".scores"), { textContent: scores.content, title: scores.content });
    if (timeline) this.controls.champions = timeline.content;
    this.controls.show(frame, this.view);
    const moved = this.run !== frame.run || this.root.dataset.generation !== String(frame.generation);
    if (moved || this.revision !== frame.revision) this.charts.outdate();
    Object.assign(this, { run: frame.run, revision: frame.revision, pruned: view.prune });
    Object.assign(this.root.dataset, { generation: frame.generation, run: frame.run });
    for (const [name, chart] of Object.entries(charts)) this.charts.queue(name, chart.content);
    for (const [name, part] of Object.entries(frame.parts)) this.versions[name] = part.version;
    if (frame.revision > this.pageRevision) {
      this.pageRevision = frame.revision;
      // The page's own rerun may be under way, and a second one would only repeat it.
      clearTimeout(this.rerunTimer);
      this.rerunTimer = setTimeout(this.rerunPage, 300);
    }
  }

  showTrouble(error) {
    console.warn(error);
    this.controls.showOffline();
    return RETRY_MS;
  }
}
