// A lesson's runs, side by side.
import { Picture } from "./picture.js";
import { IDLE_FRAME_MS, Poller } from "./poller.js";

const SHORTEST_FRAME_MS = 60;

export default class RaceView extends Poller {
  constructor(root, base) {
    super(base);
    this.root = root;
    this.play = root.querySelector('[data-control="play"]');
    this.play.onclick = () => this.command(root.dataset.status === "playing" ? "pause-race" : "play-race");
    root.querySelector('[data-control="reset"]').onclick = () => this.command("reset-race");
  }

  connect({ token, entrants }) {
    if (this.described !== JSON.stringify(entrants)) {
      this.described = JSON.stringify(entrants);
      const panels = entrants.map(() => this.root.querySelector("template").content.firstElementChild.cloneNode(true));
      this.root.querySelector(".entrants").replaceChildren(...panels);
      this.entrants = entrants.map(({ label, prune }, index) => {
        const panel = panels[index];
        const picture = (name) => new Picture(panel.querySelector(`[data-part="${name}"]`), () => this.refresh());
        panel.querySelector("h2").textContent = label;
        return { panel, prune, network: picture("network"), prediction: picture("prediction"), versions: {} };
      });
    }
    this.open(token);
  }

  async drawNextFrame(urgent) {
    await this.commands;
    const frames = await Promise.all(this.entrants.map((entrant, index) => this.drawEntrant(entrant, index, urgent)));
    const statuses = frames.map((frame) => frame.status);
    this.root.dataset.status = ["playing", "paused"].find((status) => statuses.includes(status)) ?? "finished";
    this.play.querySelector("[data-label]").textContent = statuses.includes("playing") ? "Pause" : "Play";
    const busy = statuses.includes("playing") || frames.some((frame) => frame.behind);
    return busy ? Math.max(frames.length * frames[0].period, SHORTEST_FRAME_MS) : IDLE_FRAME_MS;
  }

  async drawEntrant({ panel, prune, versions, ...pictures }, entrant, urgent) {
    const aspects = { network_aspect: pictures.network.aspect, prediction_aspect: pictures.prediction.aspect };
    const height = Math.min(Math.max(pictures.network.container.clientHeight, 150), 300);
    const frame = await this.fetchFrame({ entrant, prune, urgent, height, ...aspects, have: Object.values(versions).join(" ") });
    for (const [name, { version, content }] of Object.entries(frame.parts)) {
      await pictures[name]?.show(content);
      versions[name] = version;
    }
    for (const element of panel.querySelectorAll("[data-text]")) element.textContent = frame.texts[element.dataset.text];
    return frame;
  }
}
