// What a profile says about the blocks and lines of a function's result.
import { most } from "./numbers.js";
import { lineKey } from "./places.js";
import { State } from "./state.js";

/** The least share of the hottest for each class, from `heat1` to `heat5`. */
const SHARES = [0, 0.01, 0.05, 0.2, 0.5];

/**
 * A class of the style sheet, or nothing for what never ran.
 * @param {number | undefined} count
 * @param {number} hottest
 */
export function heatLook(count, hottest) {
  return count ? `heat${SHARES.findLastIndex((share) => count >= share * hottest) + 1}` : "";
}

export class Heat {
  /**
   * @param {import("./dossier.js").Facts["blocks"]} blocks
   * @param {import("./chronicle.js").Chronicle | undefined} chronicle
   */
  constructor(blocks, chronicle) {
    /** @type {Map<number, number>} How often each block was entered. */
    this.blocks = new Map();
    /** @type {Map<string, {own: number, all: number}>} The nodes executed for a line: alone, and with what was inlined there. */
    this.lines = new Map();
    if (chronicle && blocks.length > 0) {
      for (const { id, executed } of blocks) this.blocks.set(chronicle.named(`n${id}`), executed);
      this.addUpLines(new State(chronicle, chronicle.result));
    }
    this.hottestBlock = most(this.blocks.values());
  }

  /**
   * As in the report, each node of a block counts whenever that is entered, and the Block is no code of any line.
   * @param {State} result
   */
  addUpLines(result) {
    for (const { node, block } of result.shapes.values()) {
      const times = this.blocks.get(block);
      if (!times || node === block) continue;
      const keys = result.chronicle.chain(node).map(lineKey);
      for (const key of new Set(keys)) {
        const line = this.lines.get(key) ?? { own: 0, all: 0 };
        line.all += times;
        if (key === keys[0]) line.own += times;
        this.lines.set(key, line);
      }
    }
  }

  /**
   * How often a block was entered. The counts belong to the result; earlier, a block may have held other code.
   * @param {State} state
   * @param {number} block
   */
  timesOf(state, block) {
    return state.frame === state.chronicle.result ? this.blocks.get(block) : undefined;
  }

  /**
   * @param {State} state
   * @param {number} block
   */
  lookOfBlock(state, block) {
    return heatLook(this.timesOf(state, block), this.hottestBlock);
  }
}
