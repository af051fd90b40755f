// Streamlit calls this on every rerun. Its own chart element would be blank for a moment after each change.
const BUTTONS_HEIGHT = 18;

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".neuro-chart");
  const base = new URL(`${data.prefix}/`, document.baseURI);
  const load = (name) => import(new URL(`scripts/${name}`, base).href);
  const height = data.height - BUTTONS_HEIGHT;
  root.ariaLabel = data.description;
  root.style.height = `${height}px`;
  root.parentElement.style.paddingTop = `${BUTTONS_HEIGHT}px`;
  root.download = data.download;
  root.ready ??= Promise.all([load("charts.js"), load("download.js")]).then(async ([{ loadPlotly }, { addCorner, addDownloadButtons }]) => {
    const plotly = await loadPlotly(base);
    addDownloadButtons(addCorner(root.parentElement), "the chart", () => JSON.parse(root.download));
    new ResizeObserver(() => root.clientWidth && root.layout && root.layout.width !== root.clientWidth && root.draw()).observe(root);
    return plotly;
  });
  root.ready.then((plotly) => {
    root.draw = () => {
      const { data: traces, layout } = JSON.parse(data.figure);
      plotly.react(root, traces, { ...layout, width: root.clientWidth, height, uirevision: data.description }, { displayModeBar: false });
    };
    if (root.drawn !== data.figure) root.draw();
    root.drawn = data.figure;
  });
}
