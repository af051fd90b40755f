// The Breed page's grid. Commands go to a route and answer with the next frame, so that no rerun is in their way.
import { addDownloadButtons } from "./download.js";
import { listenToKeys } from "./keys.js";
import { Poller } from "./poller.js";

const FRAME_MS = 500;
const KEYS = { b: "breed", u: "undo", r: "redo" };
const FIGURE = { columns: 5, side: 256, gap: 8 };

export default class BreedView extends Poller {
  constructor(root, base) {
    super(base);
    this.root = root;
    this.grid = root.querySelector(".grid");
    this.picks = [];
    this.control("breed").onclick = () => this.ask("breed", { picks: this.picks.join(","), have: this.frame.version });
    for (const name of ["undo", "redo"]) this.control(name).onclick = () => this.ask(name);
    this.control("share").onclick = () => this.tellPage("share");
    this.grid.onkeydown = (event) => this.moveFocus(event);
    addDownloadButtons(root.querySelector(".downloads"), "all the pictures", () => this.figure());
    listenToKeys(root, KEYS);
  }

  control(name) {
    return this.root.querySelector(`[data-control="${name}"]`);
  }

  connect({ token, revision, watching }, tellPage) {
    const lostRun = !watching && this.token !== token && this.frame?.run;
    Object.assign(this, { token, revision, watching, tellPage });
    this.root.toggleAttribute("data-watching", watching);
    this.open(token);
    if (lostRun) this.ask("recover", { run: lostRun });
  }

  async drawNextFrame() {
    await this.ask();
    return FRAME_MS;
  }

  // One request at a time, so that an old frame never follows a new one.
  ask(command, query = {}) {
    const send = async () => {
      const search = new URLSearchParams({ have: this.frame?.version ?? "", ...query });
      const address = new URL(`pictures${command ? `/${command}` : ""}?${search}`, this.address);
      const response = await fetch(address, { method: command ? "POST" : "GET" });
      if (!response.ok) throw Object.assign(new Error(`The server answered ${response.status}.`), { status: response.status });
      await this.show(await response.json(), command);
    };
    return (this.commands = (this.commands ?? Promise.resolve()).then(send).catch((error) => this.showTrouble(error)));
  }

  async show(frame, command) {
    if (this.closed || !this.root.isConnected) return;
    if (frame.pictures && frame.version !== this.frame?.version) await this.showPictures(frame);
    if (command) this.refusal = frame.refusal;
    this.frame = frame;
    this.root.dataset.generation = frame.generation;
    this.root.dataset.version = frame.version;
    this.root.querySelector('[data-text="generation"]').textContent = `Generation ${frame.generation}`;
    this.showPicks();
    if (this.watching || this.closed) return;
    if (location.search !== `?${frame.address}`) history.replaceState(history.state, "", `?${frame.address}`);
    if (frame.revision !== this.revision) this.askForNewToken(this.tellPage);
  }

  async showPictures({ pictures, parents }) {
    const images = pictures.map((src) => Object.assign(new Image(), { src, alt: "", draggable: false }));
    await Promise.all(images.map((image) => image.decode()));
    images.forEach((image, index) => {
      const tile = this.grid.children[index] ?? this.addTile(index + 1);
      const isParent = parents.includes(index + 1);
      tile.querySelector("img").replaceWith(image);
      tile.querySelector(".parent").hidden = !isParent;
      tile.querySelector(".pick").ariaLabel = `Picture ${index + 1}${isParent ? ", a parent" : ""}`;
    });
    this.picks = [];
    this.refusal = "";
    // Breed is about to be disabled, and would lose the focus.
    if (document.activeElement === this.control("breed")) this.grid.children[(parents[0] ?? 1) - 1].querySelector(".pick").focus();
  }

  addTile(place) {
    const tile = this.grid.appendChild(this.root.querySelector("template").content.firstElementChild.cloneNode(true));
    tile.querySelector(".pick").onclick = () => this.toggle(place);
    tile.querySelector(".open").ariaLabel = `Look inside picture ${place}`;
    tile.querySelector(".open").onclick = () => this.tellPage("inspect", place);
    return tile;
  }

  toggle(place) {
    if (this.watching) return this.tellPage("inspect", place);
    const others = this.picks.filter((pick) => pick !== place);
    const isFull = others.length === this.frame.most_picks;
    this.refusal = isFull ? `Pick at most ${others.length}, to leave room for their children.` : "";
    this.picks = isFull || this.picks.includes(place) ? others : [...others, place];
    this.showPicks();
  }

  showPicks() {
    const { generation, can_redo, unsaved } = this.frame;
    this.grid.querySelectorAll(".pick").forEach((button, index) => (button.ariaPressed = this.picks.includes(index + 1)));
    this.control("breed").disabled = !this.picks.length;
    this.control("undo").disabled = !generation;
    this.control("redo").disabled = !can_redo;
    const trouble = this.refusal || (unsaved && `This run is not saved. ${unsaved}`);
    const advice = this.picks.length ? `${this.picks.length} picked. Breed keeps your picks, and replaces the rest with their children.` : "Pick the pictures that you like, and press Breed.";
    this.say(trouble || (this.watching ? "Click a picture to look inside." : advice), Boolean(trouble));
  }

  moveFocus(event) {
    const columns = getComputedStyle(this.grid).gridTemplateColumns.split(" ").length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!step) return;
    event.preventDefault();
    const tiles = [...this.grid.children];
    tiles[tiles.indexOf(event.target.closest(".tile")) + step]?.querySelector(".pick").focus();
  }

  figure() {
    const { columns, side, gap } = FIGURE;
    const images = [...this.grid.querySelectorAll("img")].map(({ src }, index) => {
      const [x, y] = [index % columns, Math.floor(index / columns)].map((place) => place * (side + gap));
      return `<image href="${src}" x="${x}" y="${y}" width="${side}" height="${side}"/>`;
    });
    const [width, height] = [columns, images.length / columns].map((count) => count * (side + gap) - gap);
    const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}">${images.join("")}</svg>`;
    return { name: `pictures-generation-${this.frame.generation}`, picture };
  }

  showTrouble(error) {
    super.showTrouble(error);
    const isLost = error.status === 404;
    this.say(isLost ? "Opening these pictures again. If nothing happens, reload the page." : "The server does not answer. This page keeps trying.", true);
    if (isLost) this.askForNewToken(this.tellPage);
  }

  // A screen reader would read the same words again each time that they were written.
  say(words, isTrouble) {
    const advice = this.root.querySelector(".advice");
    if (advice.textContent !== words) advice.textContent = words;
    advice.toggleAttribute("data-trouble", isTrouble);
  }
}
