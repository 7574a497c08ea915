// What each view draws. A scene is always small, however large the estate is.
import { counted, linkTo } from "./dom.js";
import { WAYS, countedTables, linkToTable, reachFrom, traceColumn } from "./estate.js";

/** @typedef {import("./estate.js").Table} Table */
/** @typedef {import("./estate.js").Column} Column */
/** @typedef {import("./estate.js").Dataset} Dataset */
/** @typedef {{up?: number, down?: number}} Depths Without one, as much as reads well. */
/** @typedef {{text: string, link: string, style: string}} Row */
/**
 * @typedef {object} Card
 * @property {string} title
 * @property {string} subtitle
 * @property {string} style
 * @property {string} link
 * @property {Row[]} rows
 * @property {boolean} [focus]
 * @property {{up: number, down: number}} [hidden] how many of its neighbours are not drawn
 */
/** @typedef {{from: Card, to: Card, style: string, fromRow?: number, toRow?: number}} Edge */
/** @typedef {{cards: Card[], edges: Edge[], caption: string}} Scene */

const WHOLE_ESTATE_LIMIT = 40; // up to so many tables, the overview shows them all
const DATASET_LINK_LIMIT = 30;
const DATASET_ROW_BUDGET = 48; // the busiest tables are listed in the datasets of the overview
const READABLE_TABLES = 26;
const TABLE_LIMIT = 120;
const EDGE_LIMIT = 300;
const READABLE_COLUMNS = 36;
const COLUMN_LIMIT = 150;

/**
 * @param {Table} table
 * @returns {Card}
 */
function tableCard(table) {
    const subtitle = table.dataset.label;
    return { title: table.leaf, subtitle, style: table.type, link: linkToTable(table), rows: [] };
}

/**
 * Draws `wanted` from its start until a limit is met.
 * @param {Table[]} wanted
 * @param {Map<Table, number>[]} [sides] what lies each way from the first, if that is in focus
 */
function tablesScene(wanted, sides) {
    /** @type {Map<Table, Card>} */
    const cards = new Map();
    let edgeCount = 0;
    for (const table of wanted) {
        if (cards.size === TABLE_LIMIT || edgeCount > EDGE_LIMIT) {
            break;
        }
        edgeCount += table.up.concat(table.down).filter((other) => cards.has(other)).length;
        cards.set(table, { ...tableCard(table), focus: sides && !cards.size });
    }
    /** @type {Edge[]} */
    const edges = [];
    for (const [table, to] of cards) {
        // With a focus, what else reads an upstream table is beside the point.
        const [up, down] = WAYS.map((way, index) =>
            !sides || to.focus || sides[index].has(table)
                ? table[way].filter((other) => other.carriesData && !cards.has(other)).length
                : 0,
        );
        to.hidden = { up, down };
        for (const from of table.up.map((source) => cards.get(source))) {
            if (from && from !== to) {
                edges.push({ from, to, style: "" });
            }
        }
    }
    return { cards: [...cards.values()], edges };
}

/**
 * How many links between tables there are from one dataset to another, most first.
 * @param {Dataset[]} datasets
 */
function datasetLinks(datasets) {
    const links = datasets.flatMap((to) => {
        /** @type {Map<Dataset, number>} */
        const counts = new Map();
        for (const source of to.tables.flatMap((table) => table.up)) {
            if (source.carriesData && source.dataset !== to) {
                counts.set(source.dataset, (counts.get(source.dataset) ?? 0) + 1);
            }
        }
        return [...counts].map(([from, count]) => ({ from, to, count }));
    });
    return links.sort((left, right) => right.count - left.count);
}

/**
 * @param {Table[]} tables
 * @returns {Table[]} those with the most neighbours first
 */
export function busiestFirst(tables) {
    return [...tables].sort((a, b) => b.up.length + b.down.length - a.up.length - a.down.length);
}

/**
 * A small estate whole; of a large one, the datasets with the most links between them.
 * @param {import("./estate.js").Estate} estate
 * @returns {Scene}
 */
export function overviewScene(estate) {
    const tables = estate.tables.filter((table) => table.carriesData);
    const links = datasetLinks(estate.datasets);
    if (tables.length <= WHOLE_ESTATE_LIMIT || !links.length) {
        const scene = tablesScene(busiestFirst(tables).slice(0, WHOLE_ESTATE_LIMIT));
        const part =
            scene.cards.length < tables.length ? `The busiest ${scene.cards.length} of ` : "";
        return {
            ...scene,
            caption: `${part}${counted(tables.length, "table")}. Click one to trace it.`,
        };
    }
    /** @type {Map<Dataset, Card>} */
    const cards = new Map();
    /** @type {(dataset: Dataset) => Card} */
    const cardOf = (dataset) => {
        const card = cards.get(dataset) ?? {
            title: dataset.label,
            subtitle: countedTables(dataset.tables),
            style: dataset.tables.every((table) => table.type === "source") ? "source" : "dataset",
            link: linkTo({ dataset: dataset.name }),
            rows: [],
        };
        cards.set(dataset, card);
        return card;
    };
    const edges = links.slice(0, DATASET_LINK_LIMIT).map(({ from, to, count }) => ({
        from: cardOf(from),
        to: cardOf(to),
        style: count * 2 > links[0].count ? "heavy" : "",
    }));
    const rowCount = Math.floor(DATASET_ROW_BUDGET / cards.size);
    for (const [dataset, card] of rowCount > 2 ? cards : []) {
        card.rows = busiestFirst(dataset.tables)
            .slice(0, Math.min(rowCount, 8))
            .map((table) => ({ text: table.leaf, link: linkToTable(table), style: "" }));
    }
    const total = counted(estate.datasets.length, "dataset");
    const shown = cards.size < estate.datasets.length ? `The most linked ${cards.size} of ` : "";
    return {
        cards: [...cards.values()],
        edges,
        caption: `${shown}${total}. Click one to open it.`,
    };
}

/**
 * The busiest tables of a dataset and, while there is room, their neighbours.
 * @param {Dataset} dataset
 */
export function datasetScene(dataset) {
    const own = busiestFirst(dataset.tables);
    const near = own.flatMap((table) => table.up.concat(table.down)).filter((t) => t.carriesData);
    const scene = tablesScene([...new Set(own.concat(near))].slice(0, READABLE_TABLES));
    const caption =
        own.length > READABLE_TABLES
            ? `The busiest ${READABLE_TABLES} of ${own.length}. The panel lists them all.`
            : "This dataset and its nearest neighbours";
    return { ...scene, caption };
}

/**
 * The nearest whole steps that hold at most `room` items; or else the start of the first step.
 * @template T
 * @param {Map<T, number>} side nearest first
 * @param {number} room
 */
function nearestSteps(side, room) {
    const entries = [...side];
    const beyond = entries[room]?.[1] ?? Infinity;
    return new Map(
        entries.slice(0, room).filter(([, distance]) => distance < beyond || distance === 1),
    );
}

/**
 * The members of several maps of distances, nearest first.
 * @template T
 * @param {T} start
 * @param {Map<T, number>[]} sides
 */
function nearestFirst(start, sides) {
    const ranked = sides.flatMap((side) => [...side]).sort((left, right) => left[1] - right[1]);
    return [...new Set([start, ...ranked.map(([item]) => item)])];
}

/**
 * @param {Table} table
 * @param {Depths} depths
 */
export function tableScene(table, depths) {
    const whole = WAYS.map((way) =>
        reachFrom(
            table,
            (from) => from[way].filter((t) => t.carriesData || !from.carriesData),
            depths[way],
        ),
    );
    const sides = whole.map((side, index) =>
        depths[WAYS[index]] === undefined ? nearestSteps(side, READABLE_TABLES) : side,
    );
    const scene = tablesScene(nearestFirst(table, sides), sides);
    const total = nearestFirst(table, whole).length;
    const part = scene.cards.length < total ? `the nearest ${scene.cards.length} of ` : "";
    return { ...scene, caption: `Upstream and downstream: ${part}${counted(total, "table")}` };
}

/**
 * @param {Column} start
 * @param {Depths} depths
 * @returns {Scene}
 */
export function columnScene(start, depths) {
    const traces = WAYS.map((way) => traceColumn(start, way, depths[way]));
    const wanted = nearestFirst(
        start,
        traces.map((trace) => trace.distances),
    );
    const sides = traces.map(({ distances }, index) =>
        depths[WAYS[index]] === undefined ? nearestSteps(distances, READABLE_COLUMNS) : distances,
    );
    /** @type {Map<Table, Card>} */
    const cards = new Map();
    /** @type {Map<Column, {card: Card, row: number}>} */
    const places = new Map();
    for (const column of nearestFirst(start, sides).slice(0, COLUMN_LIMIT)) {
        const { table, name } = column;
        const card = cards.get(table) ?? { ...tableCard(table), focus: column === start };
        cards.set(table, card);
        places.set(column, { card, row: card.rows.length });
        card.rows.push({
            text:
                name === "*"
                    ? column.unknown.size
                        ? "* (its rows, or any column)"
                        : "* (its rows)"
                    : name,
            link: linkToTable(table, name),
            style: `${column === start ? "chosen" : ""} ${column.unknown.size ? "unknown" : ""}`,
        });
    }
    const edges = [...new Set(traces.flatMap((trace) => trace.flows))].flatMap((flow) => {
        const [from, to] = [places.get(flow.up), places.get(flow.down)];
        return from && to && from.card !== to.card
            ? [{ from: from.card, to: to.card, fromRow: from.row, toRow: to.row, style: flow.kind }]
            : [];
    });
    const part = places.size < wanted.length ? `The nearest ${places.size} of ` : "";
    const key =
        "Solid lines carry the value, dashed pick it, dotted pick rows; orange is unknown.";
    const caption = `${part}${counted(wanted.length, "column")}. ${key}`;
    return { cards: [...cards.values()], edges, caption };
}
