// Saving a panel as SVG or PNG, for slides.
const PNG_WIDTH = 2400;

export function addDownloadButtons(panel, makeAddress) {
  for (const format of ["svg", "png"]) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "small" });
    button.textContent = format.toUpperCase();
    button.title = button.ariaLabel = `Download the ${panel.dataset.panel} panel as ${button.textContent}`;
    button.onclick = async () => {
      const download = `neuro-${panel.dataset.panel}.${format}`;
      Object.assign(document.createElement("a"), { href: await makeAddress(format), download }).click();
    };
    panel.querySelector("header").append(button);
  }
}

export async function svgImage(svg, format) {
  const copy = svg.cloneNode(true);
  const { width, height } = svg.viewBox.baseVal;
  const style = getComputedStyle(svg);
  const paper = style.getPropertyValue("--neuro-paper");
  for (const leaving of copy.querySelectorAll(".leaving")) leaving.remove();
  copy.removeAttribute("style");
  copy.setAttribute("width", width);
  copy.setAttribute("height", height);
  copy.insertAdjacentHTML("afterbegin", `<rect width="100%" height="100%" fill="${paper}"/>`);
  // Slide programs know neither CSS variables nor currentColor.
  const colours = { currentColor: style.color, "var(--neuro-paper, #fff)": paper };
  for (const element of copy.querySelectorAll("*")) {
    for (const attribute of [element.attributes.fill, element.attributes.stroke]) {
      if (attribute) attribute.value = colours[attribute.value] ?? attribute.value;
    }
  }
  const address = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  if (format === "svg") return address;
  const image = Object.assign(new Image(), { src: address });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: PNG_WIDTH, height: (PNG_WIDTH * height) / width });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}
