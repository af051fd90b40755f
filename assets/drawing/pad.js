// Collects points, as shares of the width and height, and hands them to Python after each stroke.
// data.pens are names and colours, and data.spray scatters a drag's points. With data.road, a share of the width, the
// points are joined into a closed road. data.height is a share of the width too.
const SPACING = 0.018;
const SPRAY = 0.07;

export default function ({ data, parentElement, setStateValue }) {
  const svg = parentElement.querySelector("svg");
  const pad = (svg.pad ??= { points: data.points, strokes: [], pen: 0 });
  const height = 1000 * (data.height ?? 1);
  svg.setAttribute("viewBox", `0 0 1000 ${height}`);
  svg.parentElement.classList.toggle("track", Boolean(data.road));
  const draw = () => {
    const line = pad.points.map(([x, y]) => `${1000 * x},${height * y}`).join(" ");
    const road = data.road ? `<polygon points="${line}" stroke-width="${1000 * data.road}"/>` : "";
    const radius = data.road ? 5 : 10;
    const dots = pad.points.map(
      ([x, y, pen]) => `<circle cx="${1000 * x}" cy="${height * y}" r="${radius}" fill="${data.pens[pen][1]}"/>`,
    );
    svg.innerHTML = road + dots.join("");
  };
  const keep = (count) => {
    pad.points = pad.points.slice(0, count);
    draw();
    setStateValue("points", pad.points);
  };
  const add = (event, scatter) => {
    const box = svg.getBoundingClientRect();
    const at = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    if (pad.points.length >= data.most || (pad.last && Math.hypot(at[0] - pad.last[0], at[1] - pad.last[1]) < SPACING)) return;
    pad.last = at;
    pad.points.push([...at.map((share) => Math.min(Math.max(share + scatter * (Math.random() - 0.5), 0), 1)), pad.pen]);
    draw();
  };
  svg.onpointerdown = (event) => {
    svg.setPointerCapture(event.pointerId);
    pad.strokes.push(pad.points.length);
    pad.last = null;
    add(event, 0);
  };
  svg.onpointermove = (event) => svg.hasPointerCapture(event.pointerId) && add(event, data.spray ? SPRAY : 0);
  svg.onlostpointercapture = () => keep(pad.points.length);
  parentElement.querySelector("[data-undo]").onclick = () => keep(pad.strokes.pop() ?? pad.points.length - 1);
  parentElement.querySelector("[data-clear]").onclick = () => keep(0);

  const pens = data.pens.map(([name, colour], pen) => {
    const button = Object.assign(document.createElement("button"), { type: "button", role: "radio", textContent: name });
    button.style.setProperty("--pen", colour);
    button.ariaChecked = pen === pad.pen;
    button.onclick = () => {
      pad.pen = pen;
      pens.forEach((other) => (other.ariaChecked = other === button));
    };
    return button;
  });
  parentElement.querySelector(".pens").replaceChildren(...pens);
  draw();
}
