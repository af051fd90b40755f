// Plays a clip from views/arena/clip.py on a canvas. It needs no server.
export const TRAIL_STEPS = 45;
const LONGEST_FRAME_MS = 100; // After a stall it goes on where it was.

export class Player {
  // `onFrame` is called after each drawing.
  constructor(canvas, onFrame = () => {}) {
    Object.assign(this, { canvas, onFrame, step: 0, speed: 1, isPlaying: false, marks: [], pen: canvas.getContext("2d") });
    new ResizeObserver(() => this.fit()).observe(canvas);
    new IntersectionObserver((entries) => {
      this.isHidden = !entries.at(-1).isIntersecting;
      this.requestFrame();
    }).observe(canvas);
  }

  load(clip, step = clip.first) {
    const look = JSON.stringify([clip.bounds, clip.backdrop, clip.scenery]);
    this.clip = clip;
    this.channels = clip.channels.map(unpack);
    this.scenery = withPaths(clip.scenery);
    this.parts = clip.parts.map((part) => ({ ...part, shapes: withPaths(part.shapes) }));
    this.body = this.parts.find((part) => part.kind === "body");
    // Ghosts lie under the others, and the first agent over its ghosts.
    this.order = clip.agents.map((_, index) => index).sort((a, b) => clip.agents[b].is_ghost - clip.agents[a].is_ghost);
    if (look !== this.look) this.fit();
    this.look = look;
    this.seek(step);
  }

  // Shapes that lie on the scenery, and stay from one clip to the next.
  setMarks(shapes) {
    if (!shapes.length && !this.marks.length) return;
    this.marks = withPaths(shapes);
    this.fit();
  }

  seek(step) {
    this.step = Math.min(Math.max(step, this.clip.first), this.clip.last);
    this.requestFrame();
  }

  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    this.requestFrame();
  }

  hasEnded(agent) {
    return agent.has_ended && this.step >= agent.length;
  }

  // A channel's value for one agent, between two steps. A fixed number is its own value.
  valueOf(reference, agent = 0, step = this.step) {
    if (typeof reference === "number") return reference;
    const { low, unit, columns } = this.channels[reference.channel];
    const levels = columns[agent] ?? columns[0];
    const place = Math.min(Math.max(step - this.clip.first, 0), levels.length - 1);
    const before = Math.floor(place);
    return low + unit * (levels[before] + (place - before) * (levels[Math.ceil(place)] - levels[before]));
  }

  // Where a point of the page lies in the world.
  worldPoint(clientX, clientY) {
    const box = this.canvas.getBoundingClientRect();
    const point = new DOMPoint(((clientX - box.left) / box.width) * this.canvas.width, ((clientY - box.top) / box.height) * this.canvas.height);
    return this.worldMatrix().inverse().transformPoint(point);
  }

  worldMatrix() {
    return this.view.translate(-this.valueOf(this.clip.scroll ?? 0), 0);
  }

  // The scenery is drawn once for each size, on a canvas of its own.
  fit() {
    const { canvas, clip } = this;
    if (!clip) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(Math.round(side * devicePixelRatio), 1));
    const [left, bottom, across, up] = clip.bounds;
    const scale = Math.min(width / across, height / up);
    const [marginX, marginY] = [(width - scale * across) / 2, (height - scale * up) / 2];
    this.view = new DOMMatrix([scale, 0, 0, -scale, marginX - scale * left, height - marginY + scale * bottom]);
    // A world that scrolls has nothing to show beyond its bounds.
    this.frame = new Path2D();
    this.frame.rect(...(clip.scroll ? [marginX, marginY, scale * across, scale * up].map(Math.round) : [0, 0, width, height]));
    Object.assign(canvas, { width, height });
    this.background = Object.assign(document.createElement("canvas"), { width, height });
    const pen = this.background.getContext("2d");
    pen.clip(this.frame);
    pen.fillStyle = clip.backdrop;
    pen.fill(this.frame);
    pen.setTransform(this.view);
    for (const shape of [...this.scenery, ...this.marks]) drawShape(pen, shape);
    this.draw();
  }

  requestFrame() {
    if (this.clip) this.request ??= requestAnimationFrame((time) => this.advance(time));
  }

  advance(time) {
    this.request = null;
    const { last, steps_per_second: rate } = this.clip;
    const isMoving = this.isPlaying && !this.isHidden && this.canvas.isConnected;
    const passed = isMoving ? Math.min(time - (this.time ?? time), LONGEST_FRAME_MS) : 0;
    this.step = Math.min(this.step + (passed / 1000) * rate * this.speed, last);
    this.time = isMoving && this.step < last ? time : null;
    if (this.time !== null) this.requestFrame();
    this.draw();
    this.onFrame();
  }

  draw() {
    const { pen, canvas, clip } = this;
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(this.background, 0, 0);
    pen.save();
    if (clip.scroll) pen.clip(this.frame);
    const world = this.worldMatrix();
    for (const part of this.parts) if (part.kind === "prop") this.drawPart(part, world, 0, Math.floor(this.step));
    for (const index of this.order) {
      const agent = clip.agents[index];
      const opacities = agent.opacities[Number(this.hasEnded(agent))];
      if (agent.name && clip.trail_width) this.drawTrail(world, index);
      for (const part of this.parts) {
        pen.globalAlpha = opacities[part.kind] ?? 0;
        if (pen.globalAlpha) this.drawPart(part, world, index, this.step, agent.colour);
      }
    }
    pen.restore();
  }

  drawPart({ shapes, place }, { a: scale, e: left, f: top }, agent, step, colour) {
    const [x, y, angle, size] = place.map((reference) => this.valueOf(reference, agent, step));
    if (size <= 0) return;
    const [cosine, sine] = [scale * size * Math.cos(angle), scale * size * Math.sin(angle)];
    this.pen.setTransform(cosine, -sine, -sine, -cosine, left + scale * x, top - scale * y);
    for (const shape of shapes) drawShape(this.pen, shape, colour, size);
  }

  drawTrail(world, agent) {
    const path = new Path2D();
    const [x, y] = this.body.place;
    const end = Math.min(this.step, this.clip.agents[agent].length);
    for (let step = end; step > end - TRAIL_STEPS; step--) path.lineTo(this.valueOf(x, agent, step), this.valueOf(y, agent, step));
    this.pen.setTransform(world);
    this.pen.globalAlpha = 0.55;
    drawShape(this.pen, { path, stroke: this.clip.agents[agent].colour, width: this.clip.trail_width, dashes: [] });
  }
}

function withPaths(shapes) {
  return shapes.map((shape) => ({ ...shape, path: new Path2D(shape.path) }));
}

function unpack({ low, unit, counts, levels }) {
  const text = atob(levels);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const all = new Uint16Array(bytes.buffer);
  let end = 0;
  return { low, unit, columns: counts.map((count) => all.subarray(end, (end += count))) };
}

function drawShape(pen, { path, fill, stroke, width, dashes }, ownColour, size = 1) {
  if (fill) {
    pen.fillStyle = fill === "own" ? ownColour : fill;
    pen.fill(path);
  }
  if (stroke) {
    pen.strokeStyle = stroke === "own" ? ownColour : stroke;
    pen.lineWidth = width / size;
    pen.lineJoin = "round";
    pen.lineCap = dashes.length ? "butt" : "round";
    pen.setLineDash(dashes);
    pen.stroke(path);
  }
}
