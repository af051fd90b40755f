// The Present button on its own, for a page that has no timeline to put it in.
import { listenToKeys } from "./keys.js";

export default class PresentButton {
  constructor(root) {
    this.root = root;
    this.button = root.querySelector("button");
    listenToKeys(root);
  }

  connect({ presenting }, tellPage) {
    this.root.toggleAttribute("data-presenting", presenting);
    this.button.textContent = presenting ? "Leave" : "Present";
    this.button.onclick = () => tellPage("present");
  }

  close() {}
}
