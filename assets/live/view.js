// The Evolve page: it hands each part of a frame to whatever draws it.
import { Arena } from "./arena.js";
import { Charts } from "./charts.js";
import { Controls } from "./controls.js";
import { addDownloadButtons } from "./download.js";
import { Picture } from "./picture.js";
import { followPointer } from "./pointer.js";
import { IDLE_FRAME_MS, Poller } from "./poller.js";
import { Tabs } from "./tabs.js";

// A picture that is drawn smaller has larger text once it fills its panel.
const [SMALLEST_HEIGHT, PRESENTED_HEIGHT, PLAIN_HEIGHT] = [270, 290, 360];

// While a restarted server compiles, the view may leave the page. The next view at that address asks for its run.
let lost = null;

export default class LiveView extends Poller {
  constructor(root, base) {
    super(base);
    this.root = root;
    this.versions = {};
    this.view = { tab: "champion", choice: "", at: null, size: null, prune: false, node: null, activations: "champion" };
    this.network = new Picture(this.panel("network"), () => this.refresh());
    this.prediction = new Picture(this.panel("prediction"), () => this.refresh());
    this.arena = new Arena(this.panel("prediction"), this, () => this.network.container);
    this.charts = new Charts(root, base, () => this.refresh(), (size) => this.look({ at: null, size }));
    this.controls = new Controls(root, (name, query) => this.command(name, query), (change) => this.look(change), (event) => this.tellPage(event));
    this.tabs = new Tabs(root, this);
    followPointer(root, this.network.container, (node) => this.look({ node }));
    for (const { dataset: { panel } } of root.querySelectorAll("[data-panel]")) {
      const getFigure = () => (panel === "prediction" && this.arena.lineup ? this.arena.figure() : this.fetchFigure(panel));
      addDownloadButtons(this.panel(panel).querySelector("header"), `the ${panel} panel`, getFigure);
    }
  }

  panel(name) {
    return this.root.querySelector(`[data-panel="${name}"]`);
  }

  fetchFigure(panel) {
    return this.fetchFrame({ ...this.view, ...this.surroundings(), lineup: this.arena.lineup, panel }, "figure");
  }

  connect({ token, revision, hidden, presenting, tab }, tellPage) {
    this.pageRevision = revision;
    if (revision >= this.revision) clearTimeout(this.rerunTimer);
    this.tellPage = tellPage;
    this.controls.arrange(hidden, presenting);
    this.tallest = presenting ? PRESENTED_HEIGHT : PLAIN_HEIGHT;
    this.tabs.follow(tab);
    this.open(token);
    const run = this.run ?? (lost?.address === location.href ? lost.run : null);
    if (run && token !== this.token && !this.controls.isWatching) this.command("recover", { run });
    this.token = token;
  }

  look(change) {
    Object.assign(this.view, change);
    if ("at" in change || "prune" in change) this.arena.release();
    this.charts.outdate();
    this.refresh();
  }

  async drawNextFrame(urgent) {
    const commands = this.commands;
    await commands;
    const [view, chart] = [{ ...this.view }, this.charts.next()];
    const request = this.fetchFrame({ ...view, ...this.surroundings(), lineup: this.arena.heldLineup(this.root.dataset.status === "playing" && view.at === null), chart, urgent });
    // A chart takes as long to draw as a frame takes to arrive, so the two happen at once.
    this.charts.drawWaiting();
    const frame = await request;
    lost = null;
    if (frame.behind) this.charts.askAgain(chart);
    if (commands !== this.commands) return 0;
    if (this.run !== frame.run && ((view.at ?? view.size) !== null || view.choice)) {
      this.look({ at: null, size: null, choice: "" });
      return 0;
    }
    await this.draw(frame, view);
    return frame.status === "playing" || frame.behind || this.charts.outdated ? frame.period : IDLE_FRAME_MS;
  }

  surroundings() {
    const [red, green, blue] = getComputedStyle(this.root).color.match(/[\d.]+/g).map(Number);
    return {
      dark: red + green + blue > 384,
      network_aspect: this.network.aspect,
      prediction_aspect: this.prediction.aspect,
      height: Math.min(Math.max((this.root.querySelector(".tab-panels .panel") ?? this.panel("network")).clientHeight, SMALLEST_HEIGHT), this.tallest),
      have: Object.values(this.versions).join(" "),
      ...this.tabs.open?.query,
    };
  }

  async draw(frame, view) {
    const { network, prediction, arena, caption, timeline } = frame.parts;
    if (await this.tabs.show(frame)) this.versions = {};
    await this.tabs.open?.draw(Object.fromEntries(Object.entries(frame.parts).map(([name, part]) => [name, part.content])), frame, view);
    this.root.toggleAttribute("data-arena", frame.has_arena);
    if (arena) await this.arena.show(arena.content, frame.run);
    if (!frame.has_arena) this.arena.hide();
    if (prediction) await this.prediction.show(prediction.content);
    if (network) await this.network.show(network.content, { slowly: view.prune && !this.pruned });
    if (caption) Object.assign(this.root.querySelector(".scores"), { textContent: caption.content, title: caption.content });
    if (timeline) this.controls.champions = timeline.content;
    this.controls.show(frame, this.view);
    const moved = this.run !== frame.run || this.root.dataset.generation !== String(frame.generation);
    if (moved || this.revision !== frame.revision || this.isScored !== frame.is_scored) this.charts.outdate();
    Object.assign(this, { run: frame.run, revision: frame.revision, isScored: frame.is_scored, pruned: view.prune });
    Object.assign(this.root.dataset, { generation: frame.generation, run: frame.run });
    for (const { name } of this.charts.charts) if (frame.parts[name]) this.charts.queue(name, frame.parts[name].content);
    for (const [name, part] of Object.entries(frame.parts)) this.versions[name] = part.version;
    if (frame.revision > this.pageRevision) {
      this.pageRevision = frame.revision;
      // The page's own rerun may be under way, and a second one would only repeat it.
      clearTimeout(this.rerunTimer);
      this.rerunTimer = setTimeout(() => this.tellPage("outdated"), 300);
    }
  }

  showTrouble(error) {
    super.showTrouble(error);
    if (this.run) lost = { run: this.run, address: location.href };
    this.controls.showOffline(error.status === 404);
    if (error.status === 404 && !this.controls.isWatching) this.askForNewToken(this.tellPage);
  }
}
