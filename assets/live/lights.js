// Lights up a diagram's inputs and nodes by their values in a replay. A canvas under the diagram spares it repainting.
const SMALLEST_GLOW = 10;

export class Lights {
  // `findDiagram` gives the element that holds the diagram's SVG, if it is on the page.
  constructor(findDiagram) {
    this.findDiagram = findDiagram;
    this.canvas = Object.assign(document.createElement("canvas"), { className: "neuro-lights" });
    // Nodes glide, and the diagram can be zoomed, while a replay stands still.
    this.watcher = new MutationObserver(() => this.redraw?.());
  }

  show(player) {
    const { canvas } = this;
    const diagram = this.findDiagram();
    if (!diagram) return;
    this.redraw = () => player.requestFrame();
    if (canvas.nextElementSibling !== diagram) {
      diagram.before(canvas);
      this.watcher.observe(diagram, { subtree: true, childList: true, attributes: true });
      diagram.ontransitionend = () => this.redraw?.();
    }
    const box = diagram.getBoundingClientRect();
    const place = `left: ${diagram.offsetLeft}px; top: ${diagram.offsetTop}px`;
    if (this.place !== place) canvas.style = this.place = place;
    const [width, height] = [Math.round(box.width), Math.round(box.height)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    pen.clearRect(0, 0, width, height);
    const { lights, light_colours: colours } = player.clip;
    for (const node of diagram.querySelectorAll(":is(.node, .input):not(.leaving)")) {
      if (!(node.dataset.key in lights)) continue;
      const value = player.valueOf(lights[node.dataset.key]);
      const disc = node.firstElementChild.getBoundingClientRect();
      const [x, y, radius] = [disc.left + disc.width / 2 - box.left, disc.top + disc.height / 2 - box.top, disc.width / 2];
      const reach = radius + (0.3 + 0.7 * Math.abs(value)) * Math.max(0.75 * radius, SMALLEST_GLOW);
      const colour = colours[Number(value > 0)];
      const glow = pen.createRadialGradient(x, y, radius, x, y, reach);
      glow.addColorStop(0.25, colour);
      glow.addColorStop(1, `${colour}00`);
      Object.assign(pen, { fillStyle: glow, globalAlpha: Math.sqrt(Math.abs(value)) });
      pen.beginPath();
      pen.arc(x, y, reach, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  hide() {
    this.redraw = null;
    this.canvas.remove();
  }
}
