// Streamlit calls this on every rerun, with the pictures to show one above the other.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".neuro-still");
  const base = new URL(`${data.prefix}/scripts/`, document.baseURI);
  const load = (name) => import(new URL(name, base).href);
  root.pick = (key) => data.picks && setTriggerValue("picked", key);
  root.figures = data.figures;
  root.ready ??= Promise.all(["picture.js", "pointer.js", "download.js"].map(load)).then(
    ([{ Picture }, { followPointer }, { addCorner, addDownloadButtons }]) =>
      data.figures.map(({ picture }, index) => {
        const panel = root.appendChild(document.createElement("div"));
        const drawing = panel.appendChild(Object.assign(document.createElement("div"), { className: "drawing" }));
        if (picture.includes('data-key="nodes"')) followPointer(root, drawing, () => {}, (key) => root.pick(key));
        addDownloadButtons(addCorner(panel), "the picture", () => root.figures[index]);
        return new Picture(panel, () => {});
      }),
  );
  root.ready.then((pictures) => pictures.forEach((picture, index) => picture.show(data.figures[index].picture)));
}
