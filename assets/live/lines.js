// Moves the lines and areas of a Plotly chart whose axes have not changed. Plotly.react would take 25 ms for each
// chart, which leaves a slow computer no time for the network. This leans on the SVG that Plotly makes, which is
// private. So lines are moved only if Plotly's own paths were found, and lay just where they would be put here.
const TOLERANCE = 2; // In pixels.

// Whether the figure that Plotly has drawn is laid out as `moveLines` expects.
export function canMoveLines(element, figure, size) {
  const shapes = shapesOf(element, figure, size);
  return shapes !== null && shapes.every(({ path, points }) => surrounds(path.getBBox(), points));
}

// Returns whether it moved them. If not, nothing has changed, and the chart must be redrawn.
export function moveLines(element, figure, size) {
  const shapes = shapesOf(element, figure, size);
  for (const { path, outline } of shapes ?? []) path.setAttribute("d", outline);
  return shapes !== null;
}

// Each trace's path element and what it should show, or null if one is missing or has a gap.
function shapesOf(element, { data, layout }, size) {
  const [across, up] = scales(layout, size);
  const groups = element.querySelectorAll(".scatterlayer .trace");
  const areas = [...element.querySelectorAll(".scatterlayer .js-fill")];
  if (groups.length !== data.length || !data.every((trace) => trace.y.every(Number.isFinite))) return null;
  let before = null;
  const shapes = data.map((trace, index) => {
    const top = steps(trace.x.map((x, point) => [across(x), up(trace.y[point])]));
    const below = trace.fill === "tonexty" ? before : top.map(([x]) => [x, up(0)]);
    before = top;
    if (!trace.fill) {
      const lines = groups[index].querySelectorAll(".js-line");
      return { path: lines.length === 1 ? lines[0] : null, points: top, outline: `M${top.join("L")}` };
    }
    const points = [...top, ...below.toReversed()];
    return { path: areas.shift(), points, outline: `M${points.join("L")}Z` };
  });
  return shapes.every(({ path }) => path instanceof SVGPathElement) ? shapes : null;
}

// The corners of a line that holds each value until the next.
function steps(points) {
  return points.flatMap(([x, y], index) => (index ? [[x, points[index - 1][1]], [x, y]] : [[x, y]]));
}

function surrounds({ x, y, width, height }, points) {
  const [xs, ys] = [points.map((point) => point[0]), points.map((point) => point[1])];
  const gaps = [Math.min(...xs) - x, Math.max(...xs) - x - width, Math.min(...ys) - y, Math.max(...ys) - y - height];
  return gaps.every((gap) => Math.abs(gap) < TOLERANCE);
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
