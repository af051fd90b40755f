// Asks for frames one at a time, and sends commands one after another so that the last click wins.
const RETRY_MS = 1000;
const RERUN_MS = 4000;
export const IDLE_FRAME_MS = 250;

export class Poller {
  constructor(base) {
    this.base = base;
    this.viewer = Math.random().toString(36).slice(2);
  }

  open(token) {
    this.address = new URL(`live/${token}/`, this.base);
    this.closed = false;
    this.refresh();
    this.polling ??= this.poll();
  }

  close() {
    this.closed = true;
  }

  refresh() {
    this.hurry = this.urgent = true;
    this.wake?.();
  }

  command(name, query = {}) {
    const address = new URL(`${name}?${new URLSearchParams(query)}`, this.address);
    const send = () => fetch(address, { method: "POST" }).catch(() => null);
    this.commands = (this.commands ?? Promise.resolve()).then(send);
    this.refresh();
  }

  async fetchFrame(wanted, route = "frame") {
    const query = new URLSearchParams(Object.entries({ ...wanted, viewer: this.viewer }).filter(([, value]) => value !== null));
    const response = await fetch(new URL(`${route}?${query}`, this.address));
    if (!response.ok) throw Object.assign(new Error(`The server answered ${response.status}.`), { status: response.status });
    return response.json();
  }

  // `drawNextFrame` returns the milliseconds until the next. A frame that a user's action caused is urgent.
  async poll() {
    while (!this.closed) {
      const [started, urgent] = [performance.now(), this.urgent];
      this.hurry = this.urgent = false;
      const period = await this.drawNextFrame(urgent).catch((error) => (this.showTrouble(error), RETRY_MS));
      await new Promise((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, this.hurry ? 0 : started + period - performance.now());
      });
    }
    this.polling = null;
  }

  // A server that has restarted does not know the token. A rerun of the page brings a new one.
  askForNewToken(tellPage) {
    if (performance.now() < this.nextAskAt) return;
    this.nextAskAt = performance.now() + RERUN_MS;
    tellPage("outdated");
  }

  showTrouble(error) {
    console.warn(error);
  }
}
