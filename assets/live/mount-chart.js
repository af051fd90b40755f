// Streamlit calls this on every rerun. Its own chart element would be blank for a moment after each change.
export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".neuro-chart");
  const base = new URL(`${data.prefix}/`, document.baseURI);
  root.ariaLabel = data.description;
  root.style.height = `${data.height}px`;
  root.ready ??= import(new URL("scripts/charts.js", base).href).then(async ({ loadPlotly }) => {
    const plotly = await loadPlotly(base);
    new ResizeObserver(() => root.clientWidth && root.layout && root.layout.width !== root.clientWidth && root.draw()).observe(root);
    return plotly;
  });
  root.ready.then((plotly) => {
    const config = { displaylogo: false, modeBarButtons: [["toImage"]], toImageButtonOptions: { scale: 3, filename: "neuro-chart" } };
    root.draw = () => {
      const { data: traces, layout } = JSON.parse(data.figure);
      plotly.react(root, traces, { ...layout, width: root.clientWidth, height: data.height, uirevision: data.description }, config);
    };
    if (root.drawn !== data.figure) root.draw();
    root.drawn = data.figure;
  });
}
