// The scene around one column: a card for each table, with a row for each column of the trace.
import { countedPart, groupBy } from "../../../sdk/web/dom.js";
import { WAYS, isRest, isRows } from "./model.js";
import { columnLabel, linkToTable } from "./names.js";
import { drawableTables, splitByDepth, tableCard, withRestCounted } from "./scene.js";

/** @typedef {import("./model.js").Column} Column */
/** @typedef {import("./scene.js").Card} Card */
/** @typedef {import("./trace.js").Trace} Trace */
/** @typedef {Map<Column, {card: Card, row: number}>} Places */

const ROW_LIMIT = 1500;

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
        columns.forEach((column, row) => places.set(column, { card, row }));
        const rows = columns.map((column) => columnRow(column, column === wanted[0]));
        card.rows = withRestCounted(rows, traced.get(table)?.length ?? 0);
        return card;
    });
    return { cards, places };
}

/**
 * The flows between what is drawn. Each card also counts the tables that it leads to and that are
 * not drawn.
 * @param {Trace[]} traces
 * @param {Places} places
 */
function connectColumns(traces, places) {
    const drawn = new Set([...places.keys()].map((column) => column.table));
    /** @type {Map<string, import("./scene.js").Edge>} */
    const edges = new Map();
    const numbers = new Map([...places.keys()].map((column, index) => [column, index]));
    WAYS.forEach((way, index) => {
        const near = way === "up" ? "down" : "up";
        const leaving = traces[index].flows.filter((flow) => places.has(flow[near]));
        for (const [card, flows] of groupBy(leaving, (flow) => places.get(flow[near])?.card)) {
            const beyond = flows
                .map((flow) => flow[way].table)
                .filter((table) => !drawn.has(table));
            Object.assign(card?.hidden ?? {}, { [way]: new Set(beyond).size });
        }
        for (const { up, down, kind: style } of leaving) {
            const [from, to] = [places.get(up), places.get(down)];
            if (from && to) {
                const edge = {
                    from: from.card,
                    to: to.card,
                    fromRow: from.row,
                    toRow: to.row,
                    style,
                };
                edges.set(`${numbers.get(up)} ${numbers.get(down)} ${style}`, edge);
            }
        }
    });
    return [...edges.values()];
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
            const caption = `Drawn upstream: ${up}. Downstream: ${down}.`;
            return { cards, edges: connectColumns(traces, places), caption };
        },
    };
}
