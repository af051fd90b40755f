// An exported replay. Its frames were drawn in Python, and are in the page itself.
import { Arena } from "./arena.js";
import { addDownloadButtons } from "./download.js";
import { listenToKeys } from "./keys.js";
import { Picture } from "./picture.js";
import { followPointer } from "./pointer.js";

class StandaloneView {
  constructor(root, packedFrames) {
    Object.assign(this, { root, packedFrames, wanted: 0, isPlaying: false, pictures: {} });
    for (const panel of root.querySelectorAll("[data-panel]")) {
      const name = panel.dataset.panel;
      this.pictures[name] = new Picture(panel, () => {});
      addDownloadButtons(panel.querySelector("header"), `the ${name} panel`, () => this.figure(name));
    }
    const diagram = this.pictures.network.container;
    const clips = { fetchFrame: async () => this.frame.clip };
    this.arena = new Arena(root.querySelector('[data-panel="prediction"]'), clips, () => diagram, { isRecorded: true });
    followPointer(root, diagram, () => {});
    // On a course page the wheel should scroll, so zooming takes Ctrl too.
    root.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true });
    this.listen();
    this.go(0).then(() => root.toggleAttribute("data-mounted", true));
  }

  get last() {
    return this.packedFrames.length - 1;
  }

  listen() {
    const control = (name) => this.root.querySelector(`[data-control="${name}"]`);
    this.timeline = Object.assign(control("timeline"), { max: this.last });
    control("play").onclick = () => {
      if (this.isPlaying) this.go(this.wanted);
      else this.go(this.wanted < this.last ? this.wanted + 1 : 0, true);
    };
    control("step").onclick = () => this.go(Math.min(this.wanted + 1, this.last));
    control("reset").onclick = () => this.go(0);
    this.timeline.oninput = () => this.go(this.timeline.valueAsNumber);
    listenToKeys(this.root);
  }

  // One frame is drawn at a time, and those that a drag passes meanwhile are skipped.
  async go(index, isPlaying = false) {
    clearTimeout(this.timer);
    Object.assign(this, { wanted: index, isPlaying: isPlaying && index < this.last });
    this.timeline.value = index;
    this.root.dataset.status = this.isPlaying ? "playing" : "paused";
    this.root.querySelector("[data-label]").textContent = this.isPlaying ? "Pause" : "Play";
    if (this.isDrawing) return;
    this.isDrawing = true;
    try {
      while (this.shown !== this.wanted) await this.draw((this.shown = this.wanted));
    } finally {
      this.isDrawing = false;
    }
    if (this.isPlaying) this.timer = setTimeout(() => this.go(this.wanted + 1, true), 1000 * this.frame.seconds);
  }

  async draw(index) {
    const { generation, pictures, texts, arena } = (this.frame = await unpackFrame(this.packedFrames[index]));
    this.root.toggleAttribute("data-arena", Boolean(arena));
    if (arena) await this.arena.show(arena, "replay");
    await Promise.all(Object.entries(pictures).map(([name, markup]) => this.pictures[name].show(markup)));
    for (const element of this.root.querySelectorAll("[data-text]")) element.textContent = texts[element.dataset.text];
    this.timeline.ariaValueText = texts.generation;
    document.documentElement.dataset.generation = generation;
  }

  figure(panel) {
    const name = `${this.root.dataset.name}-${panel}-at-${this.frame.generation}`;
    return { name, picture: this.frame.pictures[panel] ?? canvasPicture(this.arena.player.canvas) };
  }
}

async function unpackFrame(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Only the server can draw an arena's step as paths.
function canvasPicture(canvas) {
  const image = `<image href="${canvas.toDataURL()}" width="${canvas.width}" height="${canvas.height}"/>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${canvas.width} ${canvas.height}">${image}</svg>`;
}

new StandaloneView(document.querySelector(".standalone"), JSON.parse(document.getElementById("frames").textContent));
