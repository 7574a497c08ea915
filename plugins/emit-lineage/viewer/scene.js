// What a view draws: cards and the edges between them. A scene is small however large the lineage
// is, and it counts what it leaves out.
import { figure } from "../../../sdk/web/dom.js";
import { WAYS } from "./model.js";
import { linkToTable } from "./names.js";

/** @typedef {import("./model.js").Table} Table */
/** @typedef {{up?: number, down?: number}} Depths Without one, as much as fits the window. */
/** @typedef {{text: string, link: string, style: string}} Row */
/**
 * @typedef {object} Card
 * @property {string} title
 * @property {string} subtitle
 * @property {string} style
 * @property {string} link
 * @property {Row[]} rows
 * @property {{up: number, down: number}} hidden how many of its neighbours are not drawn
 * @property {boolean} [focus]
 */
/** @typedef {{from: Card, to: Card, style: string, fromRow?: number, toRow?: number}} Edge */
/** @typedef {{cards: Card[], edges: Edge[], caption: string}} Scene The first card is the centre. */
/**
 * @typedef {object} Scenes The scenes that a view could draw, from the smallest to the largest.
 * @property {number} choices how many things it may add to the smallest
 * @property {(added: number) => Scene} draw
 */

// Past these, the layout takes seconds and the picture says nothing.
const CARD_LIMIT = 120;
const LINK_LIMIT = 300;
// No window has room for more, so no time is spent on trying.
export const MOST_THAT_FIT = 60;

/**
 * @param {Table} table
 * @returns {Card}
 */
export function tableCard(table) {
    return {
        title: table.leaf,
        subtitle: table.dataset.label,
        style: table.type,
        link: linkToTable(table),
        rows: [],
        hidden: { up: 0, down: 0 },
    };
}

/**
 * The rows of a card, and one more that counts those that it leaves out.
 * @param {Row[]} rows
 * @param {number} total
 */
export function withRestCounted(rows, total) {
    const rest = { text: `+${figure(total - rows.length)} more`, link: "", style: "stand-in" };
    return total > rows.length ? [...rows, rest] : rows;
}

/**
 * Takes tables from the start of `wanted` until the drawing is full.
 * @param {Iterable<Table>} wanted
 */
export function drawableTables(wanted) {
    /** @type {Set<Table>} */
    const taken = new Set();
    let links = 0;
    for (const table of new Set(wanted)) {
        if (taken.size === CARD_LIMIT || links > LINK_LIMIT) {
            break;
        }
        links += WAYS.flatMap((way) => table[way]).filter((other) => taken.has(other)).length;
        taken.add(table);
    }
    return taken;
}

/**
 * @param {Table[]} tables
 * @returns {Table[]} those with the most neighbours first
 */
export function busiestFirst(tables) {
    return [...tables].sort((a, b) => b.up.length + b.down.length - a.up.length - a.down.length);
}

/**
 * Takes from each list in turn, so that a long one does not crowd out the other.
 * @template T
 * @param {T[][]} lists
 */
export function inTurns(lists) {
    const length = Math.max(0, ...lists.map((list) => list.length));
    return Array.from({ length }, (_, index) => index).flatMap((index) =>
        lists.flatMap((list) => list.slice(index, index + 1)),
    );
}

/**
 * Splits what lies each way into what a depth asks for, and what may be added if there is room.
 * @template T
 * @param {[T, number][][]} sides for each way, the items with their distances, the best first
 * @param {Depths} depths
 */
export function splitByDepth(sides, depths) {
    const limits = WAYS.map((way) => depths[way]);
    const asked = sides.map((side, index) =>
        side.filter(([, steps]) => steps <= (limits[index] ?? -1)),
    );
    const open = sides.filter((_, index) => limits[index] === undefined);
    const firstOpen = open.map((side) => side.slice(0, MOST_THAT_FIT));
    return {
        asked: inTurns(asked).map(([item]) => item),
        optional: inTurns(firstOpen).map(([item]) => item),
    };
}
