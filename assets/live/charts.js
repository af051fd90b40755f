// The Plotly charts. They take turns, at most one in a frame, so that no frame is long.
import { canMoveLines, moveLines, nearestPoint } from "./lines.js";

const CHART_MS = 180;
const PLAIN_HEIGHT = 185; // A taller chart is magnified, so that its text grows with the screen.
const SMALLEST_SCALE = 0.8;
const CONFIG = { displayModeBar: false };

let loading;
export function loadPlotly(base) {
  loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: new URL("plotly.min.js", base) });
    script.onload = () => resolve(window.Plotly);
    script.onerror = reject;
    document.head.append(script);
  });
  return loading;
}

export class Charts {
  constructor(root, base, onReady, onPick) {
    this.root = root;
    this.charts = [...root.querySelectorAll(".charts .panel")].map((panel) => {
      const chart = { name: panel.dataset.panel, element: panel.querySelector(".plot"), asked: 0, outdated: true };
      new ResizeObserver(([entry]) => {
        chart.room = entry.contentRect;
        this.fit(chart);
        if (chart.figure && chart.room.width) this.draw(chart);
      }).observe(chart.element.parentElement);
      chart.element.onpointerenter = () => chart.figure && this.draw(chart);
      chart.element.addEventListener("pointerdown", (event) => this.pick(chart, event, onPick), { capture: true });
      return chart;
    });
    loadPlotly(base).then((plotly) => {
      this.plotly = plotly;
      onReady();
    });
  }

  get outdated() {
    return this.waiting || this.charts.some((chart) => chart.outdated && chart.size?.width);
  }

  outdate() {
    for (const chart of this.charts) chart.outdated = true;
  }

  // The chart to ask for in this frame. Idle charts are checked now and then too, for a change of theme.
  next() {
    const chart = this.charts.reduce((oldest, other) => (other.asked < oldest.asked ? other : oldest));
    if (!this.plotly || !chart.size?.width || performance.now() - chart.asked < CHART_MS) return null;
    Object.assign(chart, { asked: performance.now(), outdated: false });
    return chart.name;
  }

  askAgain(name) {
    Object.assign(this.charts.find((chart) => chart.name === name) ?? {}, { asked: 0, outdated: true });
  }

  queue(name, figure) {
    this.waiting = Object.assign(this.charts.find((chart) => chart.name === name), { figure });
  }

  drawWaiting() {
    if (this.waiting) this.draw(this.waiting);
    this.waiting = null;
  }

  // A chart is never magnified past the width that its key needs.
  fit(chart) {
    const { width, height } = chart.room;
    const wanted = Math.max(1, Math.sqrt(height / PLAIN_HEIGHT), "presenting" in this.root.dataset ? 1.25 : 1);
    const scale = chart.figure ? Math.max(Math.min(wanted, width / keyWidth(chart.figure)), SMALLEST_SCALE) : wanted;
    chart.element.style.transform = `scale(${scale})`;
    chart.size = { width: width / scale, height: height / scale };
  }

  draw(chart) {
    this.fit(chart);
    const { data, layout } = chart.figure;
    const frame = JSON.stringify([layout, chart.size, data.map((trace) => [trace.name, trace.hovertemplate, trace.mode === "lines+text" && trace.y])]);
    const onlyLinesMoved = frame === chart.frame && data.every((trace) => ["lines", "lines+text"].includes(trace.mode));
    chart.frame = frame;
    // Plotly's hover labels need its own copy of the data to be current.
    if (onlyLinesMoved && !chart.element.matches(":hover")) {
      chart.canMove ??= canMoveLines(chart.element, chart.drawnByPlotly, chart.size);
      if (chart.canMove && moveLines(chart.element, chart.figure, chart.size)) return;
    }
    Object.assign(chart, { drawnByPlotly: chart.figure, canMove: null });
    this.plotly.react(chart.element, structuredClone(data), { ...structuredClone(layout), ...chart.size }, CONFIG);
  }

  pick({ element, figure, size }, event, onPick) {
    if (figure?.layout.hovermode !== "closest") return;
    const box = element.parentElement.getBoundingClientRect();
    const shrink = size.width / box.width;
    onPick(nearestPoint(figure, size, (event.clientX - box.left) * shrink, (event.clientY - box.top) * shrink));
  }
}

const KEY_GAPS = 16;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

// The width of the key in one row above a figure.
function keyWidth({ layout }) {
  const key = layout.annotations.find(({ y, yanchor }) => y === 1 && yanchor === "bottom");
  if (!key) return 1;
  ruler.font = `${key.font.size}px ${layout.font.family}`;
  return KEY_GAPS + ruler.measureText(key.text.replaceAll(/<[^>]*>/g, "")).width;
}
