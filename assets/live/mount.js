// Streamlit calls this on every rerun. The view is made once for each root, and then only told of new data.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".neuro-live");
  const base = new URL(`${data.prefix}/`, document.baseURI);
  const isNew = !root.view;
  root.view ??= import(new URL(`scripts/${data.module}.js`, base).href).then((module) => new module.default(root, base));
  const connected = root.view.then((view) => view.connect(data, (event, value = Date.now()) => setTriggerValue(event, value)));
  if (isNew) holdClicks(root, connected);
  return () => root.view.then((view) => view.close());
}

// The buttons are on screen before their script has loaded. A click on one of them is repeated once it has.
function holdClicks(root, connected) {
  const clicked = new Set();
  const hold = (event) => clicked.add(event.target.closest("button"));
  root.addEventListener("click", hold);
  root.toggleAttribute("data-mounted", true);
  connected.then(() => {
    root.removeEventListener("click", hold);
    for (const button of clicked) button?.click();
  });
}
