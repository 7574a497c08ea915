// Follows tables and columns upstream and downstream, to the end. What is drawn is a part of this.
import { findColumn, isRest, isRows } from "./model.js";

/** @typedef {import("./model.js").Column} Column */
/** @typedef {import("./model.js").Flow} Flow */
/** @typedef {import("./model.js").Table} Table */
/** @typedef {import("./model.js").Way} Way */
/**
 * @typedef {object} Reach How a trace came to a column.
 * @property {number} steps
 * @property {string} effect one of EFFECTS: the weakest step of the strongest way there
 * @property {boolean} sure some way there has no unknown step
 */
/**
 * @typedef {object} Trace
 * @property {Map<Column, Reach>} columns by effect, and then nearest first; without the start
 * @property {Flow[]} flows
 */

const EFFECTS = ["value", "condition", "filter"];

/**
 * All that lies one way from `start`, nearest first, with its distance.
 * @param {Table} start
 * @param {Way} way
 */
export function traceTable(start, way) {
    const distances = new Map([[start, 0]]);
    for (const [from, distance] of distances) {
        for (const next of from[way]) {
            if (!distances.has(next) && (next.carriesData || !start.carriesData)) {
                distances.set(next, distance + 1);
            }
        }
    }
    distances.delete(start);
    return distances;
}

/**
 * A column with its fields, at any depth.
 * @param {Column} column
 * @returns {Column[]}
 */
export function withFields(column) {
    return [column, ...column.fields.flatMap(withFields)];
}

/**
 * What shares data with a column: its fields, and all that it is a field of, but not its siblings.
 * @param {Column} column
 */
export function overlapping(column) {
    const found = withFields(column);
    for (let whole = column.whole; whole; whole = whole.whole) {
        found.push(whole);
    }
    return found;
}

/** @param {Column} column */
function hasOwnSources(column) {
    return overlapping(column).some((part) => part.up.length);
}

/**
 * A column may be among those of a `*` that was not expanded. It then goes wherever that `*` goes
 * and, with no sources of its own, has those of that `*`. From one `*` to another it keeps its name.
 * @param {Column} column
 * @param {Way} way
 * @returns {Flow[]}
 */
function flowsThroughStars(column, way) {
    return column.table.rest[way].flatMap((flow) => {
        const other = isRest(flow[way]) ? findColumn(flow[way].table, column.name) : flow[way];
        const [up, down] = way === "up" ? [other, column] : [column, other];
        return isRest(flow.down) && hasOwnSources(down) ? [] : [{ ...flow, up, down }];
    });
}

/**
 * What went into the unknown columns of a table may be in any column that has no other source.
 * @param {Column} rest
 * @returns {Flow[]}
 */
function flowsOutOfRest(rest) {
    return [...rest.table.columns.values()]
        .filter((column) => !hasOwnSources(column))
        .map((down) => ({ up: rest, down, kind: "unknown" }));
}

/**
 * The flows on one side of a column.
 * @param {Column} column
 * @param {Way} way
 * @returns {Flow[]}
 */
export function flowsOf(column, way) {
    if (isRows(column) || isRest(column)) {
        return column[way].concat(isRest(column) && way === "down" ? flowsOutOfRest(column) : []);
    }
    const near = way === "up" ? "down" : "up";
    return overlapping(column)
        .flatMap((part) => part[way].map((flow) => ({ ...flow, [near]: column })))
        .concat(flowsThroughStars(column, way));
}

/** @param {Flow} flow */
function effectOf({ kind, down }) {
    return kind === "filter" || isRows(down) ? 2 : kind === "indirect" ? 1 : 0;
}

/**
 * The distances from `start` along `flowsFrom`, nearest first.
 * @param {Column} start
 * @param {Way} way
 * @param {(column: Column) => Flow[]} flowsFrom
 * @param {boolean} withFilters
 */
function walkColumns(start, way, flowsFrom, withFilters) {
    /** @type {Map<Column, number>} */
    const distances = new Map();
    /** @type {(column: Column, distance: number) => void} */
    const reach = (column, distance) => {
        const { rows } = column.table;
        if (!distances.has(column)) {
            distances.set(column, distance);
            // A sum depends on the filters of its table as much as on what it adds up.
            if (withFilters && way === "up" && (rows.up.length || rows.unknown.size)) {
                reach(rows, distance);
            }
        }
    };
    reach(start, 0);
    for (const [from, distance] of distances) {
        flowsFrom(from).forEach((flow) => reach(flow[way], distance + 1));
    }
    return distances;
}

/**
 * @param {Column} start
 * @param {Way} way
 * @returns {Trace}
 */
export function traceColumn(start, way) {
    /** @type {Map<Column, Flow[]>} */
    const found = new Map();
    /** @type {(follows: (flow: Flow) => boolean, withFilters: boolean) => Map<Column, number>} */
    const walk = (follows, withFilters) => {
        /** @param {Column} column */
        const flowsFrom = (column) => {
            const flows = found.get(column) ?? flowsOf(column, way);
            found.set(column, flows);
            return flows.filter(follows);
        };
        return walkColumns(start, way, flowsFrom, withFilters);
    };
    const rounds = EFFECTS.map((name, most) => walk((f) => effectOf(f) <= most, name === "filter"));
    const sure = walk((flow) => flow.kind !== "unknown", true);
    /** @type {Map<Column, Reach>} */
    const columns = new Map();
    rounds.forEach((round, index) => {
        for (const column of round.keys()) {
            if (column !== start && !columns.has(column)) {
                const steps = rounds[EFFECTS.length - 1].get(column) ?? 0;
                columns.set(column, { steps, effect: EFFECTS[index], sure: sure.has(column) });
            }
        }
    });
    return { columns, flows: [...found.values()].flat() };
}
