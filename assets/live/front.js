// The front's tab. A point or a row picks a size, as the small chart does.
import { write } from "./controls.js";
import Tab from "./tab.js";

export default class Front extends Tab {
  constructor(...given) {
    super(...given);
    const { element, picture } = this.panels.table;
    for (const part of element.querySelectorAll("header, .caption")) part.remove();
    picture.container.ariaLabel = "The front as a table";
    this.table = picture.container.appendChild(document.createElement("table"));
  }

  async draw({ table, ...pictures }) {
    await super.draw(pictures);
    if (!table) return;
    // Rows are kept and rewritten, because a row that is replaced under the pointer loses its click.
    const body = this.table.tBodies[0] ?? this.table.createTBody();
    fill(this.table.createTHead().rows[0] ?? this.table.tHead.insertRow(), table.heads, "th");
    while (body.rows.length > table.rows.length) body.deleteRow(-1);
    table.rows.forEach(({ cells, choice, is_shown }, index) => {
      const row = body.rows[index] ?? body.insertRow();
      fill(row, cells, "td");
      row.dataset.choice = choice;
      row.toggleAttribute("data-chosen", is_shown);
    });
    const [chosen, scroller] = [body.querySelector("[data-chosen]"), this.table.parentElement];
    if (chosen && !scroller.matches(":hover:not(:focus-visible)")) scroller.scrollTop = chosen.offsetTop - scroller.clientHeight / 2;
  }

  choose(choice) {
    this.live.look({ at: null, size: choice === "recommended" ? null : Number(choice) });
  }
}

function fill(row, texts, tag) {
  while (row.cells.length > texts.length) row.deleteCell(-1);
  texts.forEach((text, index) => write(row.cells[index] ?? row.appendChild(document.createElement(tag)), text));
}
