// Saves a chart or a picture as SVG or PNG, for slides.
import { loadPlotly } from "./charts.js";

const PNG_WIDTH = 2400;
const PADDING = 10;
// A file is read without the page's font. At this share of its size, a wide font such as DejaVu Sans fits the same room.
const TEXT_SCALE = 0.77;
const SVG = "http://www.w3.org/2000/svg";

// `getFigure` gives a file's `name`, with a Plotly `chart` or the SVG markup of a `picture`.
export function addDownloadButtons(parent, what, getFigure) {
  for (const format of ["svg", "png"]) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "small" });
    button.textContent = format.toUpperCase();
    button.title = button.ariaLabel = `Download ${what} as ${button.textContent}`;
    button.onclick = async () => save(await getFigure(), format, getComputedStyle(parent));
    parent.append(button);
  }
}

// Returns a box for the buttons, in the top right corner of a figure that has no header.
export function addCorner(figure) {
  figure.style.position = "relative";
  return figure.appendChild(Object.assign(document.createElement("div"), { className: "neuro-downloads" }));
}

async function save({ name, chart, picture }, format, pageStyle) {
  const paper = chart ? chart.layout.paper_bgcolor : pageStyle.getPropertyValue("--neuro-paper");
  const svg = parse(chart ? await chartMarkup(chart) : picture);
  svg.querySelector('[data-key="key"]')?.removeAttribute("display");
  // Slide programs know neither CSS variables nor currentColor.
  replaceColours(svg, { currentColor: pageStyle.color, "var(--neuro-paper, #fff)": paper });
  fitText(svg);
  addBackground(svg, paper);
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "svg" ? file : await toPng(file));
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function chartMarkup(chart) {
  const plotly = await loadPlotly(new URL("..", import.meta.url));
  const { width, height } = chart.layout;
  return plotly.toImage(chart, { format: "svg", width, height, imageDataOnly: true });
}

function parse(markup) {
  return new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
}

function replaceColours(svg, colours) {
  for (const element of svg.querySelectorAll("*")) {
    for (const attribute of [element.attributes.fill, element.attributes.stroke]) {
      if (attribute) attribute.value = colours[attribute.value] ?? attribute.value;
    }
  }
}

// Widens the canvas to hold all text as the page's font sets it, and then leaves room for a wider font.
function fitText(svg) {
  const { width, height } = svg.viewBox.baseVal;
  setCanvas(svg, 0, 0, width, height);
  const holder = document.body.appendChild(document.createElement("div"));
  holder.style = "position: fixed; left: 0; top: 0; visibility: hidden";
  holder.append(svg);
  const origin = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent);
  const sizes = texts.map((text) => parseFloat(getComputedStyle(text).fontSize));
  const boxes = [origin, ...texts.map((text) => text.getBoundingClientRect())];
  holder.remove();
  texts.forEach((text, index) => (text.style.fontSize = `${(TEXT_SCALE * sizes[index]).toFixed(2)}px`));
  const [left, top] = ["left", "top"].map((side) => Math.floor(Math.min(...boxes.map((box) => box[side]))) - PADDING);
  const [right, bottom] = ["right", "bottom"].map((side) => Math.ceil(Math.max(...boxes.map((box) => box[side]))) + PADDING);
  setCanvas(svg, left - origin.left, top - origin.top, right - left, bottom - top);
}

function setCanvas(svg, x, y, width, height) {
  setAttributes(svg, { viewBox: `${x} ${y} ${width} ${height}`, width, height });
}

function addBackground(svg, fill) {
  const { x, y, width, height } = svg.viewBox.baseVal;
  svg.prepend(setAttributes(document.createElementNS(SVG, "rect"), { x, y, width, height, fill }));
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

async function toPng(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await image.decode();
  const size = { width: PNG_WIDTH, height: (PNG_WIDTH * image.height) / image.width };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
