// Numbered lines of code, with marks in them, and with folds for the lines that matter less.
import { button, counted, html } from "./dom.js";
import { kept } from "./navigation.js";

const DEEPEST_HANG = 16;
const SHORTEST_FOLD = 4;
const MOST_UNFOLDED = 2000;

/** @typedef {{start: number, end: number, style: string}} Mark Offsets in one line. */

/**
 * The two cells of a line: its number and its text.
 * @param {number | string} number
 * @param {string} text
 * @param {Mark[]} marks in order, and with no overlap
 */
export function lineCells(number, text, marks) {
    const code = html("code");
    // The rest of a wrapped line hangs under its start.
    code.style.setProperty("--hang", `${Math.min(DEEPEST_HANG, text.search(/\S|$/) + 2)}ch`);
    let done = 0;
    for (const { start, end, style } of marks) {
        code.append(
            text.slice(done, start),
            html("mark", { class: style }, [text.slice(start, end)]),
        );
        done = end;
    }
    code.append(text.slice(done));
    // As an attribute, the number stays out of what is selected and copied.
    return [html("span", { class: "number", "data-number": number }), code];
}

/**
 * Rows, of which each long run that is not wanted is folded into a button.
 * @param {string} name unique in the view
 * @param {number} count
 * @param {(index: number) => Node} draw
 * @param {(index: number) => boolean} isWanted
 */
export function foldedRows(name, count, draw, isWanted) {
    /** @type {Set<number>} the first rows of the folds that were opened */
    const opened = new Set(kept(`folds ${name}`, () => [...opened]));
    /** @type {(start: number, end: number) => Node} */
    const unfolded = (start, end) => {
        const rows = new DocumentFragment();
        const last = Math.min(end, start + MOST_UNFOLDED);
        for (let index = start; index < last; index++) {
            rows.append(draw(index));
        }
        rows.append(last < end ? folded(last, end) : "");
        return rows;
    };
    /** @type {(start: number, end: number) => Node} */
    const folded = (start, end) => {
        if (end - start < SHORTEST_FOLD || opened.has(start)) {
            return unfolded(start, end);
        }
        const open = () => {
            opened.add(start);
            fold.replaceWith(unfolded(start, end));
        };
        const fold = button(`Show ${counted(end - start, "more line")}`, open, { class: "fold" });
        return fold;
    };
    const listing = html("div", { class: "listing" });
    for (let start = 0, end = 1; start < count; end++) {
        if (end === count || isWanted(end) !== isWanted(start)) {
            listing.append(isWanted(start) ? unfolded(start, end) : folded(start, end));
            start = end;
        }
    }
    return listing;
}

/**
 * Scrolls `pane`, and nothing around it, so that `row` stands a third of the way down.
 * @param {Element} pane
 * @param {Element} row
 */
export function scrollToRow(pane, row) {
    const offset = row.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    pane.scrollTop += offset - pane.clientHeight / 3;
}
