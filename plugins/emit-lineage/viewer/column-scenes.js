// The scene around one column: a card for each table, with a row for each column of the trace.
import { countedPart, groupBy } from "../../../sdk/web/dom.js";
import { WAYS, isRest, isRows } from "./model.js";
import { columnLabel, linkToTable } from "./names.js";
import { drawableTables, splitByDepth, tableCard, withRestCounted } from "./scene.js";

/** @typedef {import("./model.js").Column} Column */
/** @typedef {import("./scene.js").Card} Card */
/** @typedef {import("./trace.js").Trace} Trace */
/** @typedef {Map<Column, {card: Card, row: number, number: number}>} Places */

const ROW_LIMIT = 1500;
// A wide table that reads its own unknown columns can have a line from each column to every other.
const LINE_LIMIT = 4000;

/**
 * @param {Column} column
 * @param {boolean} chosen
 * @returns {import("./scene.js").Row}
 */
function columnRow(column, chosen) {
    const styles = [
        chosen && "chosen",
        column.unknown.size && "unknown",
        (isRows(column) || isRest(column)) && "stand-in",
    ];
    const link = linkToTable(column.table, column.name);
    return { text: columnLabel(column), link, style: styles.filter(Boolean).join(" ") };
}

/**
 * @param {Column[]} wanted the first is in focus
 * @param {Map<import("./model.js").Table, Column[]>} traced all that the cards could list
 */
function placeColumns(wanted, traced) {
    const byTable = groupBy([...new Set(wanted)].slice(0, ROW_LIMIT), (column) => column.table);
    /** @type {Places} */
    const places = new Map();
    const cards = [...drawableTables(byTable.keys())].map((table, index) => {
        const card = { ...tableCard(table), focus: index === 0 };
        const columns = (byTable.get(table) ?? []).sort((a, b) => +isRows(a) - +isRows(b));
        columns.forEach((column, row) => places.set(column, { card, row, number: places.size }));
        const rows = columns.map((column) => columnRow(column, column === wanted[0]));
        card.rows = withRestCounted(rows, traced.get(table)?.length ?? 0);
        return card;
    });
    return { cards, places };
}

/**
 * Has each card count the tables that it leads to and that are not drawn.
 * @param {Trace[]} traces
 * @param {Places} places
 */
function countHiddenTables(traces, places) {
    const drawn = new Set([...places.keys()].map((column) => column.table));
    WAYS.forEach((way, index) => {
        const near = way === "up" ? "down" : "up";
        const leaving = traces[index].flows.filter(
            (flow) => places.has(flow[near]) && !drawn.has(flow[way].table),
        );
        for (const [card, flows] of groupBy(leaving, (flow) => places.get(flow[near])?.card)) {
            Object.assign(card?.hidden ?? {}, {
                [way]: new Set(flows.map((flow) => flow[way].table)).size,
            });
        }
    });
}

/**
 * The flows between what is drawn. Those by which the trace first came to each column go first, so
 * that cutting the list leaves no column without a line.
 * @param {Trace[]} traces
 * @param {Places} places
 */
function connectColumns(traces, places) {
    /** @type {import("./scene.js").Edge[][]} */
    const [first, others] = [[], []];
    const [connected, seen] = [new Set(), new Set()];
    WAYS.forEach((way, index) => {
        for (const flow of traces[index].flows) {
            const [from, to] = [places.get(flow.up), places.get(flow.down)];
            const key = from && to && `${from.number} ${to.number} ${flow.kind}`;
            if (from && to && !seen.has(key)) {
                const edge = { from: from.card, to: to.card, fromRow: from.row, toRow: to.row };
                (connected.has(flow[way]) ? others : first).push({ ...edge, style: flow.kind });
                connected.add(flow[way]);
                seen.add(key);
            }
        }
    });
    return first.concat(others);
}

/**
 * "37 of 213 columns, and the rows of 2 tables".
 * @param {Column[]} columns
 * @param {(column: Column) => boolean} isDrawn
 */
export function countedColumns(columns, isDrawn = () => true) {
    /** @type {(some: Column[], noun: string) => string} */
    const count = (some, noun) => countedPart(some.filter(isDrawn).length, some.length, noun);
    const [rows, named] = [columns.filter(isRows), columns.filter((column) => !isRows(column))];
    return (
        count(named, "column") + (rows.length ? `, and the rows of ${count(rows, "table")}` : "")
    );
}

/**
 * @param {Column} start
 * @param {Trace[]} traces the whole trace each way
 * @param {import("./scene.js").Depths} depths
 * @returns {import("./scene.js").Scenes}
 */
export function columnScenes(start, traces, depths) {
    const sides = traces.map((trace) => [...trace.columns.keys()]);
    const traced = groupBy(new Set([start, ...sides.flat()]), (column) => column.table);
    const { asked, optional } = splitByDepth(
        traces.map((trace) => [...trace.columns].map(([column, { steps }]) => [column, steps])),
        depths,
    );
    return {
        choices: optional.length,
        draw(added) {
            const wanted = [start, ...optional.slice(0, added), ...asked];
            const { cards, places } = placeColumns(wanted, traced);
            const [up, down] = sides.map((side) => countedColumns(side, (c) => places.has(c)));
            const lines = connectColumns(traces, places);
            const cut =
                lines.length > LINE_LIMIT
                    ? ` Only ${countedPart(LINE_LIMIT, lines.length, "line")} between them.`
                    : "";
            countHiddenTables(traces, places);
            const caption = `Drawn upstream: ${up}. Downstream: ${down}.${cut}`;
            return { cards, edges: lines.slice(0, LINE_LIMIT), caption };
        },
    };
}
