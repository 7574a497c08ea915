// The size of a card. Long names are wrapped and never cut, so two names never look the same.
import { html, visible } from "../../../sdk/web/dom.js";

/** @typedef {{lines: string[], top: number, height: number}} TextBlock */
/**
 * @typedef {object} Face Where the texts of a card stand.
 * @property {number} width
 * @property {number} height
 * @property {TextBlock} title
 * @property {TextBlock} subtitle
 * @property {TextBlock[]} rows
 */

export const LINE_HEIGHT = 15;
export const PADDING = 13;
const LONGEST_LINE = 24;
// As in graph.css. These fonts have the same widths everywhere, so an export fits its boxes.
const FONT_FAMILY = 'Arial, Helvetica, "Liberation Sans", sans-serif';

const ruler = html("canvas").getContext("2d");

/**
 * @param {string} text
 * @param {string} font
 */
export function widthOf(text, font) {
    if (!ruler) {
        return 8 * text.length;
    }
    ruler.font = `${font} ${FONT_FAMILY}`;
    return ruler.measureText(text).width;
}

/**
 * Lines of about equal length, broken after a separator where there is one.
 * @param {string} text
 */
export function wrapped(text, longest = LONGEST_LINE) {
    const words = visible(text).match(new RegExp(`[^_./ -]{1,${longest}}[_./ -]?|.`, "gsu")) ?? [];
    const lines = [""];
    for (const word of words) {
        const last = lines[lines.length - 1];
        if (last && last.length + word.length > longest) {
            lines.push(word);
        } else {
            lines[lines.length - 1] += word;
        }
    }
    return lines;
}

/**
 * @param {import("./scene.js").Card} card
 * @returns {Face}
 */
export function faceOf(card) {
    let [width, height] = [0, 6];
    /** @type {(text: string, font: string, spacing: number) => TextBlock} */
    const place = (text, font, spacing) => {
        const lines = wrapped(text);
        const block = { lines, top: height, height: lines.length * LINE_HEIGHT + spacing };
        width = Math.max(width, ...lines.map((line) => widthOf(line, font)));
        height += block.height;
        return block;
    };
    const title = place(card.title, "bold 13px", 0);
    const subtitle = place(card.subtitle, "12px", 2);
    const rows = card.rows.map((row) =>
        place(row.text, row.style.includes("chosen") ? "bold 12px" : "12px", 4),
    );
    return { width: Math.ceil(width) + 2 * PADDING, height: height + 4, title, subtitle, rows };
}
