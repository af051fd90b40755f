// The strip of tabs, and the open tab's panels in place of the champion's.
import { STEPS } from "./tab.js";

export class Tabs {
  constructor(root, live) {
    Object.assign(this, { root, live, strip: root.querySelector(".tabs"), open: null });
    this.strip.onclick = ({ target }) => target.name && this.ask(target.name);
    this.strip.onkeydown = (event) => {
      if (!STEPS[event.key]) return;
      event.preventDefault();
      const buttons = [...this.strip.children];
      const next = buttons.at((buttons.indexOf(event.target) + STEPS[event.key]) % buttons.length);
      next.focus();
      this.ask(next.name);
    };
  }

  ask(name) {
    this.asked = name;
    this.live.look({ tab: name, choice: "" });
    this.live.tellPage("tab", name);
  }

  // The page names the tab of its address, which lags behind the latest click.
  follow(name) {
    if (this.asked && name !== this.asked) return;
    this.asked = null;
    if (name !== this.live.view.tab) this.live.look({ tab: name, choice: "" });
  }

  // Shows the tab that a frame was made for, and returns whether that is another than before.
  async show({ tabs, tab: name }) {
    this.label(tabs, name);
    const tab = tabs.find((offered) => offered.name === name);
    if (JSON.stringify(tab) === this.shown) return false;
    const Tab = tab.script && (await import(`./${tab.script}.js`)).default;
    const [old, warnings] = [this.root.querySelector(".tab-panels"), this.root.querySelector(".warnings")];
    const element = old.cloneNode();
    this.open?.close();
    old.replaceWith(element);
    element.ariaLabel = tab.label;
    this.root.dataset.tab = name;
    this.root.querySelector(".tip").hidden = true;
    this.open = Tab ? new Tab(element, tab, this.live) : null;
    (element.querySelector(".panel") ?? this.live.panel("network")).append(warnings);
    this.shown = JSON.stringify(tab);
    return true;
  }

  label(tabs, open) {
    const names = tabs.map(({ name }) => name);
    if (`${names}` === this.names && open === this.root.dataset.tab) return;
    if (`${names}` !== this.names) {
      const button = ({ name, label }) => Object.assign(document.createElement("button"), { type: "button", role: "tab", name, textContent: label, title: "Key: V" });
      this.strip.replaceChildren(...tabs.map(button));
    }
    this.names = `${names}`;
    for (const button of this.strip.children) {
      Object.assign(button, { ariaSelected: button.name === open, tabIndex: button.name === open ? 0 : -1 });
      button.dataset.control = button.name === names[(names.indexOf(open) + 1) % names.length] ? "next-tab" : "";
    }
  }
}
