// Moves the lines and areas of a Plotly chart whose axes have not changed. Plotly.react would take 25 ms for each
// chart, which leaves a slow computer no time for the network.
export function moveLines(element, { data, layout }, size) {
  const [across, up] = scales(layout, size);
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

// The `customdata` of the point nearest to a pixel. Plotly's own click events get lost while a chart redraws.
export function nearestPoint({ data, layout }, size, x, y) {
  const [across, up] = scales(layout, size);
  const points = data.flatMap((trace) =>
    trace.x.map((value, index) => ({
      choice: trace.customdata[index],
      distance: Math.hypot(across(value) - x + layout.margin.l, up(trace.y[index]) - y + layout.margin.t) - trace.marker.size / 4,
    })),
  );
  return points.reduce((nearest, point) => (point.distance < nearest.distance ? point : nearest)).choice;
}

function scales({ margin: { l, r, t, b }, xaxis, yaxis }, { width, height }) {
  return [scale(xaxis, 0, Math.round(width) - l - r), scale(yaxis, Math.round(height) - t - b, 0)];
}

function scale({ type, range: [low, high] }, start, end) {
  const position = type === "log" ? (value) => Math.log10(Math.max(value, 1e-30)) : Number;
  return (value) => (start + ((position(value) - low) / (high - low)) * (end - start)).toFixed(1);
}
