// An action's source and output side by side, with the edits marked and each warning at its line.
import { groupBy, html, visible } from "../../../../sdk/web/dom.js";
import { foldedRows, lineCells } from "../../../../sdk/web/listing.js";
import { compare } from "./alignment.js";
import { badge, breakable, remedyOf, severityBadge, toneOf } from "./parts.js";

/** @typedef {import("./model.js").Action} Action */
/** @typedef {ReturnType<typeof compare>} Comparison */
/** @typedef {{offset: number, draw: () => Node}} Remark */

const CONTEXT_LINES = 4;
const MOST_ROWS_SHOWN_WHOLE = 60;
const MARK_MEANINGS = new Map([
    ["removed", "only in the source"],
    ["added", "only in the output"],
    ["reference", "reference"],
    ["variable", "variable"],
    ["rendered", "from the template"],
    ["borrowed", "from elsewhere in its file"],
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
 * The warnings about one part of an action, and what it would touch in a trial if no warning says so
 * already.
 * @param {Action} action
 * @param {number} part
 * @returns {Remark[]}
 */
function remarksOf(action, part) {
    const warnings = action.warnings.filter((warning) => warning.part === part);
    const risks = part ? [] : action.risks;
    const said = new Set(warnings.map(({ message }) => message));
    /** @type {(place: string) => string} */
    const elsewhere = (place) =>
        place.startsWith(`${action.parts[part].path}:`) ? "" : `${place}: `;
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
 * @param {Comparison["source"]} side
 * @param {number} line -1 for none
 * @param {Map<number, import("./alignment.js").Mark[]>} marks
 */
function halfRow(side, line, marks) {
    return line < 0
        ? [html("span", { class: "gap" })]
        : lineCells(line + 1, side.line(line), marks.get(line) ?? []);
}

/**
 * @param {string} name unique in the view
 * @param {Comparison} comparison
 * @param {Remark[]} remarks
 */
function drawRows(name, { source, output, rows, marks }, remarks) {
    const rowOfLine = new Map(rows.map(([line], index) => [line, index]));
    /** @type {(remark: Remark) => number} */
    const rowOf = ({ offset }) => rowOfLine.get(source.lineAt(source.offsetOf(offset))) ?? 0;
    const remarksByRow = groupBy(remarks, rowOf);
    const matters = rows.map(
        ([left, right], index) =>
            marks[0].has(left) || marks[1].has(right) || remarksByRow.has(index),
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
            ...(remarksByRow.get(index) ?? []).map((remark) => remark.draw()),
        ]);
    return foldedRows(name, rows.length, drawRow, isWanted);
}

/** @param {Comparison} comparison */
function drawMarkKey({ marks }) {
    const styles = new Set(
        marks.flatMap((side) => [...side.values()].flat()).map((mark) => mark.style),
    );
    const used = [...MARK_MEANINGS].filter(([style]) => styles.has(style));
    return html(
        "p",
        { class: "key" },
        used.map(([style, meaning]) => html("mark", { class: style }, [meaning])),
    );
}

/**
 * @param {Action} action
 * @param {number} part
 * @param {Comparison} comparison
 * @param {string} outputName
 */
function drawPart(action, part, comparison, outputName) {
    const sourceName =
        action.parts[part].path || "No source: it declares a table that is only read";
    const names = [sourceName, outputName].map((name) => html("b", {}, breakable(name)));
    return html("section", { class: "comparison" }, [
        html("div", { class: "paths" }, names),
        drawRows(`part ${part}`, comparison, remarksOf(action, part)),
    ]);
}

/** @param {Action} action */
export function drawComparisons(action) {
    const { parts, outputPath, output, stretches } = action;
    const own = compare(parts[0], output, stretches);
    const missing = outputPath ? `${outputPath} (this run did not keep its text)` : "No output";
    const absorbed = parts
        .slice(1)
        .map((part, index) =>
            drawPart(
                action,
                index + 1,
                compare(part, undefined, []),
                "The output above does its work too",
            ),
        );
    return [
        drawMarkKey(own),
        drawPart(action, 0, own, output === undefined ? missing : outputPath),
        ...absorbed,
    ];
}
