// The lineage as linked objects, from the rows that formats/html.c writes.

/**
 * @typedef {object} Rows Tables, files and statements are given by their numbers; -1 is none.
 * @property {[name: string, leaf: string, type: string, written: boolean, sources: number[],
 *   columns: {name: string, type?: string}[]][]} tables
 * @property {[text: string, jumps: Jump[]][]} files
 * @property {[file: number, first: number, last: number, label: string, reads: number[],
 *   writes: number[], complete: boolean][]} statements
 * @property {[table: number, column: string | null, sourceTable: number, sourceColumn: string,
 *   kind: string, statement: number, reason?: string][]} flows The column null is the table's rows,
 *   and "*" its unknown columns. A field follows its column after a dot.
 * @property {string[]} failed
 * @property {string} selection what --select said, or ""
 */
/** @typedef {"up" | "down"} Way */
/** @typedef {[index: number, line: number, path: string]} Jump Where the lines from `index` stand. */
/** @typedef {{text: string, jumps: Jump[]}} SqlFile The SQL that ran, with templates filled in. */
/**
 * @typedef {object} Statement
 * @property {SqlFile} file
 * @property {number} first the index of its first line in the file's text
 * @property {number} last
 * @property {string} label
 * @property {boolean} readsTables
 * @property {boolean} complete false if it may use tables that are not listed
 */
/** @typedef {{name: string, label: string, tables: Table[]}} Dataset */
/** @typedef {{up: Column, down: Column, kind: string, statement?: Statement}} Flow */
/**
 * @typedef {object} Column A column or a field. Each table also has two stand-ins: see `Table`.
 * @property {Table} table
 * @property {string} name
 * @property {string} type
 * @property {boolean} defined the table's definition has it
 * @property {Column} [whole] what it is a field of
 * @property {Column[]} fields
 * @property {Flow[]} up
 * @property {Flow[]} down
 * @property {Set<string>} unknown what could not be resolved, in words
 */
/**
 * @typedef {object} Table A table, view, routine, model or storage path.
 * @property {string} name
 * @property {string} leaf
 * @property {string} type "source" for a table that the input does not write
 * @property {Dataset} dataset
 * @property {Table[]} up
 * @property {Table[]} down
 * @property {Map<string, Column>} columns with their fields, by their names in lower case
 * @property {Map<string, Column>} unlisted those that were asked for but are not known
 * @property {Column} rows stands for which rows it has; filters lead here
 * @property {Column} rest stands for the columns of a `*` that could not be expanded
 * @property {Statement[]} writers
 * @property {Statement[]} readers
 * @property {boolean} carriesData false for a routine that no table feeds
 */
/**
 * @typedef {object} Lineage
 * @property {Table[]} tables
 * @property {Dataset[]} datasets largest first
 * @property {Statement[]} doubtful the statements that were not fully understood
 * @property {string[]} failed the files that could not be read
 * @property {string} selection
 */

/** @type {Way[]} */
export const WAYS = ["up", "down"];
export const ROWS_NAME = "*";
export const REST_NAME = "**";

/** @param {Table} table */
export function isRelation(table) {
    return ["source", "table", "view"].includes(table.type);
}

/** @param {Column} column */
export function isRows(column) {
    return column === column.table.rows;
}

/** @param {Column} column */
export function isRest(column) {
    return column === column.table.rest;
}

/**
 * Whether the table is known to have no columns but the listed ones.
 * @param {Table} table
 */
export function hasAllColumns({ columns, rest }) {
    const defined = [...columns.values()].some((column) => column.defined);
    return defined && !rest.up.length && !rest.unknown.size;
}

/**
 * Whether a column is listed only because a name in some query could have meant it.
 * @param {Column} column
 * @returns {boolean}
 */
export function isGuessed({ defined, up, down, unknown, fields }) {
    const sure = defined || up.length || unknown.size || down.some((f) => f.kind !== "unknown");
    return !sure && fields.every(isGuessed);
}

/**
 * @param {Table} table
 * @param {string} name
 * @returns {Column}
 */
function newColumn(table, name) {
    return {
        table,
        name,
        type: "",
        defined: false,
        fields: [],
        up: [],
        down: [],
        unknown: new Set(),
    };
}

/**
 * The column or field of this name, which is added to `list` if it is new.
 * @param {Table} table
 * @param {string} name
 * @returns {Column}
 */
function listColumn(table, name, list = table.columns) {
    const key = name.toLowerCase();
    const known = table.columns.get(key) ?? list.get(key);
    if (known) {
        return known;
    }
    const column = newColumn(table, name);
    const dot = name.lastIndexOf(".");
    column.whole = dot > 0 ? listColumn(table, name.slice(0, dot), list) : undefined;
    if (list === table.columns) {
        column.whole?.fields.push(column);
    }
    list.set(key, column);
    return column;
}

/**
 * A listed column, or else one that stands for `name` among the unknown columns of the table.
 * @param {Table} table
 * @param {string} name
 */
export function findColumn(table, name) {
    if (name === ROWS_NAME || name === REST_NAME) {
        return name === ROWS_NAME ? table.rows : table.rest;
    }
    return listColumn(table, name, table.unlisted);
}

/**
 * @param {Rows["tables"][number]} row
 * @param {Map<string, Dataset>} datasets
 */
function loadTable([name, leaf, type, written, , columns], datasets) {
    const home = name.slice(0, Math.max(0, name.length - leaf.length - 1));
    const label = home || (type === "storage" ? "(storage)" : "(no dataset)");
    const dataset = datasets.get(label) ?? { name: label, label, tables: [] };
    const table = /** @type {Table} */ ({ name, leaf, dataset, carriesData: false });
    table.type = type === "table" && !written ? "source" : type;
    [table.up, table.down, table.writers, table.readers] = [[], [], [], []];
    [table.columns, table.unlisted] = [new Map(), new Map()];
    [table.rows, table.rest] = [newColumn(table, ROWS_NAME), newColumn(table, REST_NAME)];
    for (const column of columns) {
        Object.assign(listColumn(table, column.name), { type: column.type ?? "", defined: true });
    }
    datasets.set(label, dataset);
    dataset.tables.push(table);
    return table;
}

/**
 * @param {Rows} rows
 * @param {Table[]} tables
 */
function linkTables(rows, tables) {
    tables.forEach((table, number) => {
        table.up = rows.tables[number][4].map((source) => tables[source]);
        table.up.forEach((source) => source.down.push(table));
    });
    const fed = new Set(tables.filter((table) => isRelation(table) || table.type === "storage"));
    for (const table of fed) {
        table.carriesData = true;
        table.down.forEach((next) => fed.add(next));
    }
}

/**
 * @param {Rows} rows
 * @param {Table[]} tables
 * @returns {Statement[]}
 */
function loadStatements(rows, tables) {
    const files = rows.files.map(([text, jumps]) => ({ text, jumps }));
    return rows.statements.map(([file, first, last, label, reads, writes, complete]) => {
        const readsTables = reads.length > 0;
        const statement = { file: files[file], first, last, label, readsTables, complete };
        reads.forEach((table) => tables[table].readers.push(statement));
        writes.forEach((table) => tables[table].writers.push(statement));
        return statement;
    });
}

/** @param {Flow} flow */
function addFlow(flow) {
    flow.up.down.push(flow);
    flow.down.up.push(flow);
}

/**
 * @param {Rows} rows
 * @param {Table[]} tables
 * @param {Statement[]} statements
 */
function loadFlows(rows, tables, statements) {
    /** @type {(table: Table, name: string | null) => Column} */
    const endOf = (table, name) =>
        name === null ? table.rows : name === "*" ? table.rest : listColumn(table, name);
    for (const [table, name, sourceTable, sourceName, kind, number, reason] of rows.flows) {
        const down = endOf(tables[table], name);
        if (reason) {
            down.unknown.add(`${sourceName}: ${reason}`);
        }
        if (sourceTable >= 0) {
            const up = endOf(tables[sourceTable], sourceName);
            addFlow({ up, down, kind, statement: statements[number] });
        }
    }
}

/**
 * What picks the rows of a table also decides what each of its readers gets.
 * @param {Table[]} tables
 */
function passFiltersOn(tables) {
    const filtered = new Set(tables.filter(({ rows }) => rows.up.length || rows.unknown.size));
    for (const table of filtered) {
        for (const reader of table.down.filter((other) => other !== table)) {
            addFlow({ up: table.rows, down: reader.rows, kind: "filter" });
            filtered.add(reader);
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
 * @returns {Lineage}
 */
export function loadLineage(rows) {
    /** @type {Map<string, Dataset>} */
    const byName = new Map();
    const tables = rows.tables.map((row) => loadTable(row, byName));
    linkTables(rows, tables);
    const statements = loadStatements(rows, tables);
    loadFlows(rows, tables, statements);
    passFiltersOn(tables);
    const datasets = [...byName.values()].sort((a, b) => b.tables.length - a.tables.length);
    shortenLabels(datasets);
    const doubtful = statements.filter((statement) => !statement.complete);
    return { tables, datasets, doubtful, failed: rows.failed, selection: rows.selection };
}
