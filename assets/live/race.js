// A lesson's runs, side by side.
import { Arena } from "./arena.js";
import { listenToKeys } from "./keys.js";
import { addCorner, addDownloadButtons } from "./download.js";
import { Picture } from "./picture.js";
import { IDLE_FRAME_MS, Poller } from "./poller.js";

const SHORTEST_FRAME_MS = 60;
const TROUBLES = {
  404: "The server has restarted. Opening this lesson again. If nothing happens, reload the page.",
  410: "This race was closed, to make room for the lessons that you opened since. Play starts it again.",
};

export default class RaceView extends Poller {
  constructor(root, base) {
    super(base);
    this.root = root;
    const control = (name) => root.querySelector(`[data-control="${name}"]`);
    this.playLabel = control("play").querySelector("[data-label]");
    control("play").onclick = () => this.commandRace(root.dataset.status === "playing" ? "pause" : "play");
    for (const name of ["step", "reset"]) control(name).onclick = () => this.commandRace(name);
    listenToKeys(root);
  }

  // If the server has lost the race, a rerun of the page makes a new one, and the command waits for that.
  commandRace(name) {
    if (this.root.dataset.status === "offline") {
      this.waitingCommand = name;
      this.tellPage("outdated");
    } else {
      this.command(`${name}-race`, { race: this.race });
    }
  }

  connect({ token, race, entrants, presenting }, tellPage) {
    this.tellPage = tellPage;
    this.root.toggleAttribute("data-presenting", presenting);
    if (this.race !== race) {
      this.race = race;
      const panels = entrants.map(() => this.root.querySelector("template").content.firstElementChild.cloneNode(true));
      this.root.querySelector(".entrants").replaceChildren(...panels);
      this.entrants = entrants.map(({ label, prune }, index) => {
        const panel = panels[index];
        const picture = (name) => new Picture(panel.querySelector(`[data-part="${name}"]`), () => this.refresh());
        const [network, prediction] = ["network", "prediction"].map(picture);
        const arena = new Arena(prediction.container.parentElement, this, () => network.container, { hasButtons: false });
        for (const part of panel.querySelectorAll("[data-part]")) {
          const fetchFigure = () => this.fetchFrame({ race: this.race, entrant: index, prune, lineup: arena.lineup, panel: part.dataset.part }, "figure");
          const getFigure = () => (part.dataset.part === "prediction" && arena.lineup ? arena.figure() : fetchFigure());
          addDownloadButtons(addCorner(part), `the ${part.dataset.part}`, getFigure);
        }
        panel.querySelector("h2").textContent = label;
        return { panel, prune, network, prediction, arena, versions: {} };
      });
    }
    this.open(token);
  }

  async drawNextFrame(urgent) {
    await this.commands;
    const frames = await Promise.all(this.entrants.map((entrant, index) => this.drawEntrant(entrant, index, urgent)));
    const statuses = frames.map((frame) => frame.status);
    this.root.dataset.status = ["playing", "paused"].find((status) => statuses.includes(status)) ?? "finished";
    this.playLabel.textContent = statuses.includes("playing") ? "Pause" : "Play";
    this.say(frames[0].outcome);
    if (this.waitingCommand) this.commandRace(this.waitingCommand);
    this.waitingCommand = null;
    const busy = statuses.includes("playing") || frames.some((frame) => frame.behind);
    return busy ? Math.max(frames.length * frames[0].period, SHORTEST_FRAME_MS) : IDLE_FRAME_MS;
  }

  async drawEntrant({ panel, prune, versions, ...pictures }, entrant, urgent) {
    const aspects = { network_aspect: pictures.network.aspect, prediction_aspect: pictures.prediction.aspect };
    const height = Math.min(Math.max(pictures.network.container.clientHeight, 150), 300);
    const lineup = pictures.arena.heldLineup(panel.dataset.status === "playing");
    const frame = await this.fetchFrame({ race: this.race, entrant, prune, lineup, urgent, height, ...aspects, have: Object.values(versions).join(" ") });
    panel.dataset.status = frame.status;
    panel.toggleAttribute("data-arena", frame.has_arena);
    const { arena, ...others } = frame.parts;
    if (arena) {
      // Visited places are too small to see in half a panel.
      panel.querySelector('[data-part="network"]').hidden = arena.content.visits.count > 0;
      await pictures.arena.show(arena.content, frame.run);
    }
    for (const [name, { version, content }] of Object.entries(frame.parts)) {
      if (name in others) await pictures[name]?.show(content);
      versions[name] = version;
    }
    for (const element of panel.querySelectorAll("[data-text]")) element.textContent = frame.texts[element.dataset.text];
    return frame;
  }

  showTrouble(error) {
    super.showTrouble(error);
    this.root.dataset.status = "offline";
    this.playLabel.textContent = "Play";
    this.say(TROUBLES[error.status] ?? "The server does not answer. This page keeps trying.");
    if (error.status === 404) this.askForNewToken(this.tellPage);
  }

  // A screen reader would read the same words again each time that they were written.
  say(words) {
    const outcome = this.root.querySelector(".outcome");
    if (outcome.textContent !== words) outcome.textContent = words;
  }
}
