// An arena on a page without frames. It lights up the diagram in the element that `diagram` selects.
import { Arena } from "./arena.js";
import { addCorner, addDownloadButtons } from "./download.js";
import { Poller } from "./poller.js";

export default class ReplayView extends Poller {
  constructor(root, base) {
    super(base);
    const panel = root.querySelector(".panel");
    this.arena = new Arena(panel, this, () => document.querySelector(`${this.diagram} .drawing`));
    addDownloadButtons(addCorner(panel), "the arena", () => this.arena.figure());
  }

  connect({ token, run, announcement, diagram }, tellPage) {
    Object.assign(this, { diagram, tellPage, address: new URL(`live/${token}/`, this.base) });
    this.arena.show(announcement, run).catch((error) => this.showTrouble(error));
  }

  // A server that has restarted knows neither the token nor the lineup. A rerun of the page brings both.
  async fetchFrame(wanted, route) {
    return super.fetchFrame(wanted, route).catch((error) => {
      if (error.status === 404 || error.status === 410) this.askForNewToken(this.tellPage);
      throw error;
    });
  }
}
