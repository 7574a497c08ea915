// An action's source and output side by side, with the edits marked and each warning at its line.
import { groupBy, html, visible } from "../../../../sdk/web/dom.js";
import { foldedRows, lineCells } from "../../../../sdk/web/listing.js";
import { Side, alignLines, marksOf, stretchesOf } from "./alignment.js";
import { badge, breakable, remedyOf, severityBadge, toneOf } from "./parts.js";

/** @typedef {import("./model.js").Action} Action */
/** @typedef {{offset: number, draw: () => Node}} Remark */

const CONTEXT_LINES = 4;
const MOST_ROWS_SHOWN_WHOLE = 60;
const MARK_MEANINGS = new Map([
    ["removed", "only in the source"],
    ["added", "only in the output"],
    ["reference", "reference"],
    ["variable", "variable"],
    ["rendered", "from the template"],
    ["escaped", "escaped"],
    ["edited", "edited"],
]);

/**
 * @param {string} tone
 * @param {number} offset
 * @param {(Node | string)[]} content
 */
function remarkBox(tone, offset, content) {
    return html(
        "div",
        { class: `remark stop ${tone}`, tabindex: -1, "data-offset": offset },
        content,
    );
}

/**
 * The warnings of an action, and what it would touch in a trial if no warning says so already.
 * @param {Action} action
 * @returns {Remark[]}
 */
function remarksOf({ warnings, risks, source }) {
    const said = new Set(warnings.map(({ message }) => message));
    /** @type {(place: string) => string} */
    const elsewhere = (place) =>
        source && place.startsWith(`${source.path}:`) ? "" : `${place}: `;
    const fromWarnings = warnings.map(({ code, message, place, offset }) => ({
        offset,
        draw: () =>
            remarkBox(toneOf(code), offset, [
                html("p", {}, [
                    severityBadge(code),
                    visible(elsewhere(place) + message),
                    html("small", {}, [code.name]),
                ]),
                remedyOf(code),
            ]),
    }));
    const fromRisks = risks
        .filter(([, , description]) => !said.has(description))
        .map(([, , description, offset]) => ({
            offset,
            draw: () =>
                remarkBox("doubt", offset, [
                    html("p", {}, [badge("doubt", "trial"), visible(description)]),
                ]),
        }));
    return [...fromWarnings, ...fromRisks];
}

/**
 * @param {Side} side
 * @param {number} line -1 for none
 * @param {Map<number, import("./alignment.js").Mark[]>} marks
 */
function halfRow(side, line, marks) {
    return line < 0
        ? [html("span", { class: "gap" })]
        : lineCells(line + 1, side.line(line), marks.get(line) ?? []);
}

/**
 * @param {Action} action
 * @param {Map<number, import("./alignment.js").Mark[]>[]} marks of both sides
 */
function drawComparisonHead({ source, outputPath, output }, marks) {
    const styles = new Set(
        marks.flatMap((side) => [...side.values()].flat()).map((mark) => mark.style),
    );
    const key = [...MARK_MEANINGS]
        .filter(([style]) => styles.has(style))
        .map(([style, meaning]) => html("mark", { class: style }, [meaning]));
    const missing = outputPath ? `${outputPath} (this run did not keep its text)` : "No output";
    return [
        html("p", { class: "key" }, key),
        html("div", { class: "paths" }, [
            html(
                "b",
                {},
                breakable(source?.path ?? "No source: it declares a table that is only read"),
            ),
            html("b", {}, breakable(output === undefined ? missing : outputPath)),
        ]),
    ];
}

/** @param {Action} action */
export function drawComparison(action) {
    const [source, output] = [new Side(action.text), new Side(action.output ?? "")];
    const [from, to] = [action.source?.start, action.source?.end].map((byte) =>
        source.offsetOf(byte ?? 0),
    );
    const stretches = stretchesOf(action, source, { from, to }, output);
    const rows = alignLines(source, { from, to }, output, stretches);
    const removed = action.output === undefined ? "" : "removed";
    const marks = [
        marksOf(
            source,
            { from, to },
            stretches.map((s) => ({ ...s.source, style: s.style })),
            removed,
        ),
        marksOf(
            output,
            output.whole(),
            stretches.map((s) => ({ ...s.output, style: s.style })),
            "added",
        ),
    ];
    const rowOfLine = new Map(rows.map(([line], index) => [line, index]));
    const remarks = groupBy(
        remarksOf(action),
        ({ offset }) => rowOfLine.get(source.lineAt(source.offsetOf(offset))) ?? 0,
    );
    const matters = rows.map(
        ([left, right], index) => marks[0].has(left) || marks[1].has(right) || remarks.has(index),
    );
    /** @param {number} index */
    const isWanted = (index) =>
        rows.length <= MOST_ROWS_SHOWN_WHOLE ||
        matters.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).includes(true);
    /** @param {number} index */
    const drawRow = (index) =>
        html("div", { class: "pair" }, [
            ...halfRow(source, rows[index][0], marks[0]),
            ...halfRow(output, rows[index][1], marks[1]),
            ...(remarks.get(index) ?? []).map((remark) => remark.draw()),
        ]);
    const listing = foldedRows("comparison", rows.length, drawRow, isWanted);
    return html("section", { id: "comparison" }, [...drawComparisonHead(action, marks), listing]);
}
