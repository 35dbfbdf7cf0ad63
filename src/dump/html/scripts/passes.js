// The strip of the passes that changed a function, each with the size that it left.
import { href } from "./address.js";
import { byId, html } from "./dom.js";
import { most, number } from "./numbers.js";

export class PassStrip {
  /** @param {import("./chronicle.js").Chronicle} chronicle */
  constructor(chronicle) {
    const names = [...chronicle.frames.map((frame) => frame.pass), "result"];
    const sizes = names.map((_, frame) => chronicle.sizeAfter(frame));
    const peak = most(sizes);
    this.links = names.map((name, frame) => {
      const style = `--size:${(100 * sizes[frame]) / peak}%`;
      return html("a", { style }, html("span", {}, name), html("small", {}, number(sizes[frame])));
    });
    byId("passes").replaceChildren(...this.links);
  }

  /**
   * Only the current pass is a stop for the tab key, and the focus moves along with it.
   * @param {number} current
   * @param {(frame: number) => import("./address.js").Address} addressOf
   */
  show(current, addressOf) {
    const hasFocus = byId("passes").contains(document.activeElement);
    for (const [frame, link] of this.links.entries()) {
      link.setAttribute("href", href(addressOf(frame)));
      link.ariaCurrent = frame === current ? "step" : null;
      link.tabIndex = frame === current ? 0 : -1;
    }
    if (hasFocus) this.links[current].focus({ preventScroll: true });
    this.links[current].scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
