// Streamlit calls this on every rerun. The view is made once for each root, and then only told of new data.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".neuro-live");
  const base = new URL(`${data.prefix}/`, document.baseURI);
  root.view ??= import(new URL(`scripts/${data.module}.js`, base).href).then((module) => new module.default(root, base));
  root.view.then((view) => view.connect(data, (event) => setTriggerValue(event, Date.now())));
  return () => root.view.then((view) => view.close());
}
