// The whole of a trace as a list in the panel, and as CSV.
import { button, counted, figure, groupBy, html } from "../../../sdk/web/dom.js";
import { entry, longList } from "../../../sdk/web/lists.js";
import { saveCsv } from "../../../sdk/web/saving.js";
import { countedColumns } from "./column-scenes.js";
import { caution, columnTraceGaps, tableTraceGaps } from "./gaps.js";
import { hasAllColumns, isRest, isRows } from "./model.js";
import { columnLabel, linkToTable, tableEntry } from "./names.js";

/** @typedef {import("./model.js").Column} Column */
/** @typedef {import("./model.js").Table} Table */
/** @typedef {import("./model.js").Way} Way */
/** @typedef {import("./trace.js").Reach} Reach */
/** @typedef {[Column, Reach]} Reached */

const FIRST_TRACED_COLUMNS = 1000;

/**
 * @param {Way} way
 * @param {number} count
 * @param {import("./gaps.js").Gaps} gaps
 * @param {string} summary
 * @param {() => (string | number)[][]} csvRows
 * @param {() => Node[]} drawList
 * @returns {import("../../../sdk/web/lists.js").Tab}
 */
function traceTab(way, count, gaps, summary, csvRows, drawList) {
    const save = button("Save CSV", () => saveCsv(`${way}stream.csv`, csvRows()), { id: "csv" });
    return {
        name: way,
        label: way === "up" ? "Upstream" : "Downstream",
        count: figure(count) + (gaps.missing.length ? "+" : ""),
        draw: () => [
            html(
                "p",
                { class: "summary" },
                count ? [summary, save] : [`Nothing is known ${way}stream.`],
            ),
            ...[...gaps.missing, ...gaps.unsure].map(caution),
            ...drawList(),
        ],
    };
}

/**
 * @param {Table} start
 * @param {Map<Table, number>} trace
 * @param {Way} way
 */
export function tableTraceTab(start, trace, way) {
    const reached = [...trace];
    const calls =
        way === "up" ? start.up.filter((other) => other !== start && !trace.has(other)) : [];
    const drawList = () => [
        longList(way, reached, ([table, steps]) => tableEntry(table, counted(steps, "step"))),
        ...(calls.length ? [html("h2", {}, ["It also calls"])] : []),
        longList("calls", calls, (routine) => tableEntry(routine)),
    ];
    const csvRows = () => [
        ["table", "type", "steps"],
        ...reached.map(([table, steps]) => [table.name, table.type, steps]),
    ];
    const gaps = tableTraceGaps([start, ...trace.keys()], way);
    return traceTab(way, trace.size, gaps, counted(trace.size, "table"), csvRows, drawList);
}

/**
 * A filter that picks a table's rows affects each of its columns, so downstream each gets a line.
 * @param {Table} table
 * @param {Reached[]} reached
 * @param {Way} way
 */
function csvRowsOfTable(table, reached, way) {
    /** @type {(name: string, reach: Reach) => (string | number)[]} */
    const row = (name, { steps, effect, sure }) => [
        table.name,
        name,
        steps,
        effect,
        sure ? "yes" : "no",
    ];
    const own = new Set(reached.map(([column]) => column));
    return reached.flatMap(([column, reach]) => {
        if (!isRows(column)) {
            return [row(isRest(column) ? "*" : column.name, reach)];
        }
        const others = [...table.columns.values()].filter(
            (other) => !own.has(other) && !other.whole,
        );
        const names = others.map((other) => other.name);
        const unlisted = hasAllColumns(table) || own.has(table.rest) ? [] : ["*"];
        return way === "up" ? [] : [...names, ...unlisted].map((name) => row(name, reach));
    });
}

/**
 * @param {Table} table
 * @param {Reached[]} reached
 * @param {Way} way
 */
function drawTracedTable(table, reached, way) {
    const rowsLast = [...reached].sort(([a], [b]) => +isRows(a) - +isRows(b));
    const entries = rowsLast.map(([column, { effect, sure }]) => {
        const rows = way === "up" ? "" : ", so every column";
        const remark = `${sure ? "" : "unsure, "}${effect}${isRows(column) ? rows : ""}`;
        const style = `column ${sure ? "" : "unknown"}`;
        return entry(linkToTable(table, column.name), style, columnLabel(column), remark);
    });
    const steps = Math.min(...reached.map(([, reach]) => reach.steps));
    const heading = tableEntry(table, steps ? counted(steps, "step") : "this table");
    return html("div", { class: "group" }, [heading, ...entries]);
}

/**
 * @param {Column} start
 * @param {import("./trace.js").Trace} trace
 * @param {Way} way
 */
export function columnTraceTab(start, trace, way) {
    const groups = [...groupBy(trace.columns, ([column]) => column.table)];
    let room = FIRST_TRACED_COLUMNS;
    const first = 1 + groups.filter(([, reached]) => (room -= reached.length) >= 0).length;
    const drawList = () => [
        longList(way, groups, (group) => drawTracedTable(...group, way), first),
    ];
    const csvRows = () => [
        ["table", "column", "steps", "effect", "sure"],
        ...groups.flatMap((group) => csvRowsOfTable(...group, way)),
    ];
    const summary = countedColumns([...trace.columns.keys()]);
    const gaps = columnTraceGaps(start, trace, way);
    return traceTab(way, trace.columns.size, gaps, summary, csvRows, drawList);
}
