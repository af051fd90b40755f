// Moves the lines and areas of a Plotly chart whose axes have not changed. Plotly.react would take 25 ms for each
// chart, which leaves a slow computer no time for the network.
export function moveLines(element, { data, layout }, { width, height }) {
  const { l, r, t, b } = layout.margin;
  const across = scale(layout.xaxis, 0, Math.round(width) - l - r);
  const up = scale(layout.yaxis, Math.round(height) - t - b, 0);
  const groups = element.querySelectorAll(".scatterlayer .trace");
  const areas = element.querySelectorAll(".scatterlayer .js-fill");
  let below = null;
  data.forEach((trace, index) => {
    const points = trace.x.map((x, point) => [across(x), up(trace.y[point])]);
    if (trace.fill) {
      below ??= points.map(([x]) => [x, up(0)]);
      areas[index]?.setAttribute("d", `M${points.join("L")}L${below.toReversed().join("L")}Z`);
      below = points;
    } else {
      const steps = points.map(([x, y]) => `H${x}V${y}`).join("");
      groups[index]?.querySelector(".js-line")?.setAttribute("d", `M${points[0]}${steps}`);
    }
  });
}

function scale({ type, range: [low, high] }, start, end) {
  const position = type === "log" ? (value) => Math.log10(Math.max(value, 1e-30)) : Number;
  return (value) => (start + ((position(value) - low) / (high - low)) * (end - start)).toFixed(1);
}
