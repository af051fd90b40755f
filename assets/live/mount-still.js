// Streamlit calls this on every rerun, with the pictures to show one above the other.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".neuro-still");
  const base = new URL(`${data.prefix}/scripts/`, document.baseURI);
  const load = (name) => import(new URL(name, base).href);
  root.pick = (key) => data.picks && setTriggerValue("picked", key);
  root.ready ??= Promise.all([load("picture.js"), load("pointer.js")]).then(([{ Picture }, { followPointer }]) =>
    data.pictures.map((markup) => {
      const panel = root.appendChild(document.createElement("div"));
      const drawing = panel.appendChild(Object.assign(document.createElement("div"), { className: "drawing" }));
      if (markup.includes('data-key="nodes"')) followPointer(root, drawing, () => {}, (key) => root.pick(key));
      return new Picture(panel, () => {});
    }),
  );
  root.ready.then((pictures) => pictures.forEach((picture, index) => picture.show(data.pictures[index])));
}
