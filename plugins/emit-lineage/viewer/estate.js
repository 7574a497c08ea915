// The estate as linked objects, from the rows that formats/html.c writes.
import { counted, linkTo } from "./dom.js";

/**
 * @typedef {object} Rows Tables are given by their numbers; -1 is none.
 * @property {[name: string, leaf: string, type: string, written: boolean, sources: number[],
 *   columns: {name: string, type?: string}[]][]} tables
 * @property {[path: string, line: number, sql: string, reads: number[], writes: number[],
 *   complete: boolean][]} statements
 * @property {[table: number, column: string, sourceTable: number, sourceColumn: string,
 *   kind: string, reason?: string][]} flows
 */
/** @typedef {"up" | "down"} Way */
/** @typedef {{name: string, label: string, tables: Table[]}} Dataset */
/** @typedef {{path: string, line: number, sql: string, complete: boolean}} Statement */
/** @typedef {{up: Column, down: Column, kind: string}} Flow */
/**
 * @typedef {object} Column
 * @property {Table} table
 * @property {string} name `*` stands for the rows, and for columns that are not known
 * @property {string} type
 * @property {Flow[]} up
 * @property {Flow[]} down
 * @property {Set<string>} unknown what could not be resolved, in words
 */
/**
 * @typedef {object} Table A table, view, routine or model.
 * @property {string} name
 * @property {string} leaf
 * @property {string} type "source" for a table that the estate does not write
 * @property {Dataset} dataset
 * @property {Table[]} up
 * @property {Table[]} down
 * @property {Map<string, Column>} columns by their names in lower case
 * @property {Map<string, Column>} unlisted those that were asked for but are not known
 * @property {Statement[]} writers
 * @property {Statement[]} readers
 * @property {boolean} carriesData false for a routine that no table feeds
 */
/** @typedef {{tables: Table[], datasets: Dataset[], statements: Statement[]}} Estate */

/** @type {Way[]} */
export const WAYS = ["up", "down"];

/** @param {Table} table */
export function isRelation(table) {
    return ["source", "table", "view"].includes(table.type);
}

/**
 * "3 tables", or "3 routines" if there is no table among them.
 * @param {Table[]} tables
 */
export function countedTables(tables) {
    const relations = tables.filter(isRelation).length;
    return relations || !tables.length
        ? counted(relations, "table")
        : counted(tables.length, "routine");
}

/**
 * @param {Table} table
 * @param {string} name
 * @returns {Column}
 */
function listColumn(table, name, list = table.columns) {
    const key = name.toLowerCase();
    const column = list.get(key) ?? { table, name, type: "", up: [], down: [], unknown: new Set() };
    list.set(key, column);
    return column;
}

/**
 * @param {Table} table
 * @param {string} [column]
 */
export function linkToTable(table, column) {
    return linkTo({
        table: table.name,
        ...(isRelation(table) ? {} : { type: table.type }),
        ...(column === undefined ? {} : { column }),
    });
}

/**
 * @param {Rows} rows
 * @param {Map<string, Dataset>} datasets
 */
function loadTables(rows, datasets) {
    const tables = rows.tables.map(([name, leaf, type, written, , columns]) => {
        const datasetName =
            name.slice(0, Math.max(0, name.length - leaf.length - 1)) || "(no dataset)";
        const dataset = datasets.get(datasetName) ?? {
            name: datasetName,
            label: datasetName,
            tables: [],
        };
        /** @type {Table} */
        const table = {
            name,
            leaf,
            type: type === "table" && !written ? "source" : type,
            dataset,
            up: [],
            down: [],
            columns: new Map(),
            unlisted: new Map(),
            writers: [],
            readers: [],
            carriesData: false,
        };
        columns.forEach((column) => (listColumn(table, column.name).type = column.type ?? ""));
        datasets.set(datasetName, dataset);
        dataset.tables.push(table);
        return table;
    });
    tables.forEach((table, number) => {
        table.up = rows.tables[number][4].map((source) => tables[source]);
        table.up.forEach((source) => source.down.push(table));
    });
    const fed = new Set(tables.filter(isRelation));
    for (const table of fed) {
        table.carriesData = true;
        table.down.forEach((next) => fed.add(next));
    }
    return tables;
}

/**
 * @param {Rows} rows
 * @param {Table[]} tables
 */
function loadFlows(rows, tables) {
    for (const [table, name, sourceTable, sourceName, kind, reason] of rows.flows) {
        const down = listColumn(tables[table], name);
        if (reason) {
            down.unknown.add(`${sourceName}: ${reason}`);
        }
        if (sourceTable >= 0) {
            const flow = { up: listColumn(tables[sourceTable], sourceName), down, kind };
            flow.up.down.push(flow);
            down.up.push(flow);
        }
    }
}

/**
 * Leaves the project out of each label, but for datasets of one name: there the largest does.
 * @param {Dataset[]} largestFirst
 */
function shortenLabels(largestFirst) {
    const taken = new Set(largestFirst.map((dataset) => dataset.name));
    for (const dataset of largestFirst) {
        const short = dataset.name.slice(dataset.name.lastIndexOf(".") + 1);
        dataset.label = taken.has(short) ? dataset.name : short;
        taken.add(short);
    }
}

/**
 * @param {Rows} rows
 * @returns {Estate}
 */
export function loadEstate(rows) {
    /** @type {Map<string, Dataset>} */
    const datasets = new Map();
    const tables = loadTables(rows, datasets);
    loadFlows(rows, tables);
    const statements = rows.statements.map(([path, line, sql, reads, writes, complete]) => {
        const statement = { path, line, sql, complete };
        reads.forEach((table) => tables[table].readers.push(statement));
        writes.forEach((table) => tables[table].writers.push(statement));
        return statement;
    });
    const largestFirst = [...datasets.values()].sort((a, b) => b.tables.length - a.tables.length);
    shortenLabels(largestFirst);
    return { tables, datasets: largestFirst, statements };
}

/**
 * All that lies one way from `start`, nearest first, with its distance.
 * @template T
 * @param {T} start
 * @param {(from: T) => T[]} neighbours
 * @param {number} depth
 */
export function reachFrom(start, neighbours, depth = Infinity) {
    const distances = new Map([[start, 0]]);
    for (const [from, distance] of distances) {
        for (const next of distance < depth ? neighbours(from) : []) {
            if (!distances.has(next)) {
                distances.set(next, distance + 1);
            }
        }
    }
    distances.delete(start);
    return distances;
}

/**
 * A listed column, or else one that stands for `name` among the unknown columns of the table.
 * @param {Table} table
 * @param {string} name
 */
export function findColumn(table, name) {
    return table.columns.get(name.toLowerCase()) ?? listColumn(table, name, table.unlisted);
}

/**
 * The flows on one side of a column, which may be among those of a `*` that was not expanded. It
 * then goes wherever that `*` goes and, with no sources of its own, has those of that `*`. From one
 * `*` to another it keeps its name.
 * @param {Column} column
 * @param {Way} way
 * @returns {Flow[]}
 */
export function flowsOf(column, way) {
    const stars = column.name === "*" ? [] : (column.table.columns.get("*")?.[way] ?? []);
    const carried = stars.flatMap((flow) => {
        const byName = flow[way].name === "*";
        if (flow.kind !== "unknown") {
            return [];
        }
        const other = byName ? findColumn(flow[way].table, column.name) : flow[way];
        const [up, down] = way === "up" ? [other, column] : [column, other];
        return flow.down.name === "*" && down.up.length ? [] : [{ up, down, kind: flow.kind }];
    });
    return column[way].concat(carried);
}

/**
 * The columns and flows on one side of a column. A filter leads to the `*` of the table whose
 * rows it picks, and ends there.
 * @param {Column} start
 * @param {Way} way
 * @param {number} [depth]
 */
export function traceColumn(start, way, depth) {
    /** @type {Flow[]} */
    const flows = [];
    /** @type {(from: Column) => Column[]} */
    const neighbours = (from) => {
        const found = from.name === "*" && from !== start ? [] : flowsOf(from, way);
        found.forEach((flow) => flows.push(flow));
        return found.map((flow) => flow[way]);
    };
    return { distances: reachFrom(start, neighbours, depth), flows };
}
