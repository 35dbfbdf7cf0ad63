// The view of a function: opening one, and what its buttons, its search field and the keys do.
import { aboutFunction } from "./about-function.js";
import { amend, visit } from "./address.js";
import { byId } from "./dom.js";
import { openDossier } from "./dossier.js";
import { textsOf } from "./excerpts.js";
import { Explorer, showDetails } from "./explorer.js";
import { notify } from "./notice.js";
import { counted } from "./numbers.js";
import { NONE } from "./packs.js";
import { Panes } from "./panes.js";
import { Stage } from "./stage.js";

/** @typedef {import("./report.js").Row} Row */

/** The pixels that a key pans by, and the factor that it zooms by. */
const PAN = 120;
const ZOOM = 1.4;

/**
 * What a user must know before they read a function's graph.
 * @param {import("./dossier.js").Dossier} dossier
 */
function cautions({ row, chronicle }) {
  const sentences = [];
  if (row.isDeleted) {
    const inlined = row.timesInlined > 0 ? ` after it was inlined ${counted(row.timesInlined, "time")}` : "";
    sentences.push(`This function was deleted${inlined}.`);
    if (chronicle) sentences.push("Its result is the last graph that it had.");
  }
  const skipped = row.flags.find((flag) => flag.startsWith("skipped"));
  if (skipped) sentences.push(`This function was ${skipped}.`);
  if (!chronicle) sentences.push("The page has no graph of it. To get one, report on the program with --function.");
  return sentences;
}

export class Workbench {
  /** @param {import("./report.js").Report} report */
  constructor(report) {
    this.report = report;
    this.panes = new Panes();
    this.stage = new Stage({ select: (node) => this.select(node), unfold: () => this.explorer?.toggleConstants() });
    /** @type {import("./dossier.js").Dossier | undefined} */
    this.dossier = undefined;
    /** @type {Explorer | undefined} */
    this.explorer = undefined;
    this.field = /** @type {HTMLInputElement} */ (byId("find"));
    this.help = /** @type {HTMLDialogElement} */ (byId("help"));

    this.field.oninput = () => this.searchFor(this.field.value);
    byId("source").onclick = (event) => this.clickSource(event);
    byId("zoom-in").onclick = () => this.stage.magnify(ZOOM);
    byId("zoom-out").onclick = () => this.stage.magnify(1 / ZOOM);
    byId("fit").onclick = () => this.stage.fit();
    byId("show-help").onclick = () => this.help.showModal();
  }

  /**
   * Unpacks a function, and gives what opens it. The view is left alone until that is called.
   * @param {Row} row
   */
  async prepare(row) {
    const dossier = await openDossier(this.report, row);
    const texts = await textsOf(dossier.facts);
    return () => {
      const { chronicle } = dossier;
      this.dossier = dossier;
      byId("function").classList.toggle("graphless", !chronicle);
      byId("function").classList.toggle("profiled", dossier.heat.blocks.size > 0);
      this.explorer = chronicle && new Explorer(dossier, chronicle, texts, this.stage);
      this.panes.offerSource(Boolean(this.explorer?.listing.lines.length));
    };
  }

  /**
   * Shows a place in the open function.
   * @param {import("./address.js").Address} address
   */
  show(address) {
    if (!this.dossier) return;
    if (!this.explorer) {
      notify(cautions(this.dossier));
      byId("details").hidden = false;
      showDetails(aboutFunction(this.dossier), true);
      return;
    }
    const { frame, node, faults } = this.explorer.read(address);
    notify([...faults, ...cautions(this.dossier)]);
    this.explorer.show(frame, node, address.q ?? "");
  }

  /** @param {number} node */
  select(node) {
    if (!this.explorer) return;
    if (node !== NONE) this.panes.makeRoomForDetails();
    if (node !== this.explorer.selected) visit(this.explorer.links.address(this.explorer.state.frame, node));
  }

  /** @param {string} query */
  searchFor(query) {
    if (this.explorer) amend(this.explorer.links.address(this.explorer.state.frame, NONE, query));
  }

  /** @param {MouseEvent} event */
  clickSource({ target }) {
    if (!this.explorer || !(target instanceof Element) || !getSelection()?.isCollapsed) return;
    const { links, chronicle, state } = this.explorer;
    const node = Number(target.closest("[data-node]")?.getAttribute("data-node") ?? NONE);
    const query = target.closest("[data-query]")?.getAttribute("data-query");
    if (!query) return;
    visit(links.address(node === NONE ? state.frame : chronicle.frameWith(node, state.frame), node, query));
  }

  /** Undoes one choice: the selection, else the search, else the function. */
  escape() {
    const { explorer } = this;
    if (explorer && explorer.selected !== NONE) {
      amend(explorer.links.address(explorer.state.frame, NONE));
    } else if (explorer?.query) {
      this.searchFor("");
    } else {
      visit({ view: "overview" });
    }
  }

  /**
   * What each key does. page.html lists them for the user.
   * @param {Explorer} explorer
   * @param {Element | null} focus
   * @returns {Record<string, () => void>}
   */
  keysFor(explorer, focus) {
    const { stage, panes } = this;
    if (focus === this.field) {
      return {
        Enter: () => explorer.stepFound(1),
        "Shift+Enter": () => explorer.stepFound(-1),
        Escape: () => {
          amend(explorer.links.address(explorer.state.frame, explorer.selected, ""));
          byId("canvas").focus();
        },
      };
    }
    /** @param {number} way */
    const stepDown = (way) => (focus === byId("source") ? explorer.stepLine(way) : explorer.stepRow(way));
    return {
      ArrowRight: () => explorer.stepPass(1),
      ArrowLeft: () => explorer.stepPass(-1),
      Home: () => explorer.stepPass(-Infinity),
      End: () => explorer.stepPass(Infinity),
      ArrowDown: () => stepDown(1),
      ArrowUp: () => stepDown(-1),
      "Shift+ArrowRight": () => stage.pan(PAN, 0),
      "Shift+ArrowLeft": () => stage.pan(-PAN, 0),
      "Shift+ArrowDown": () => stage.pan(0, PAN),
      "Shift+ArrowUp": () => stage.pan(0, -PAN),
      "+": () => stage.magnify(ZOOM),
      "=": () => stage.magnify(ZOOM),
      "-": () => stage.magnify(1 / ZOOM),
      0: () => stage.fit(),
      1: () => stage.magnify(1 / stage.camera.zoom),
      n: () => explorer.stepFound(1),
      N: () => explorer.stepFound(-1),
      c: () => explorer.toggleConstants(),
      r: () => byId("source").classList.toggle("bare"),
      s: () => panes.toggle("source"),
      d: () => panes.toggle("details"),
      "/": () => this.field.select(),
      "?": () => this.help.showModal(),
      Escape: () => this.escape(),
    };
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
    if (altKey || ctrlKey || metaKey || this.help.open) return;
    /** @type {Record<string, () => void>} */
    const keys = this.explorer ? this.keysFor(this.explorer, document.activeElement) : { Escape: () => this.escape() };
    const action = keys[shiftKey && key.length > 1 ? `Shift+${key}` : key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
