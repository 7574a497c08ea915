// Which statements the SQL pane offers for a table or a column, and where their lines stand.
import { isRest, isRows } from "./model.js";
import { findComputation, findFirst, wordPattern } from "./spot.js";
import { flowsOf } from "./trace.js";

/** @typedef {import("./model.js").Statement} Statement */
/**
 * @typedef {object} Offer
 * @property {string} heading
 * @property {Statement[]} statements the most telling first
 * @property {string[]} words to mark
 * @property {(sql: string) => import("./spot.js").Spot | undefined} findSpot
 */

const FILTER_CLAUSES = ["WHERE", "QUALIFY|HAVING", "ON|USING", "GROUP|ORDER|EXCEPT"];
const MOST_SEARCHED_WRITERS = 50;

/** @type {WeakMap<import("./model.js").SqlFile, string[]>} */
const splitFiles = new WeakMap();

/** @param {import("./model.js").SqlFile} file */
export function linesOf(file) {
    const lines = splitFiles.get(file) ?? file.text.split("\n");
    splitFiles.set(file, lines);
    return lines;
}

/** @param {Statement} statement */
export function sqlOf({ file, first, last }) {
    return linesOf(file)
        .slice(first, last + 1)
        .join("\n");
}

/**
 * Where a line is written. A template's loops and includes make the numbers jump.
 * @param {import("./model.js").SqlFile} file
 * @param {number} index
 */
export function originOf({ jumps }, index) {
    let [low, high] = [0, jumps.length - 1];
    while (low < high) {
        const middle = Math.ceil((low + high) / 2);
        [low, high] = jumps[middle][0] <= index ? [middle, high] : [low, middle - 1];
    }
    const [from, line, path] = jumps[low];
    return { path, line: line + index - from };
}

/**
 * "core/books.sql:8".
 * @param {Statement} statement
 */
export function placeOf({ file, first }) {
    const { path, line } = originOf(file, first);
    return `${path}:${line}`;
}

/**
 * A MERGE says more about a table than the bare CREATE before it.
 * @param {import("./model.js").Table} table
 */
function tellingWriters(table) {
    /** @type {(statement: Statement) => number} */
    const rank = ({ readsTables, label }) =>
        readsTables ? 0 : /^(DROP|TRUNC)/.test(label) ? 2 : 1;
    return [...table.writers].sort((left, right) => rank(left) - rank(right));
}

/**
 * @param {import("./model.js").Table} table
 * @returns {Offer[]}
 */
export function tableOffers(table) {
    const words = [table.leaf];
    /** @type {Offer["findSpot"]} */
    const findSpot = (sql) => findFirst(sql, [wordPattern(table.leaf)]);
    return [
        {
            heading: "Written by",
            statements: tellingWriters(table),
            words,
            findSpot: () => undefined,
        },
        { heading: "Read by", statements: table.readers, words, findSpot },
    ];
}

/** @param {import("./model.js").Flow[]} flows */
function statementsOf(flows) {
    const directFirst = [...flows.filter((flow) => flow.kind === "direct"), ...flows];
    return [...new Set(directFirst.flatMap((flow) => flow.statement ?? []))];
}

/** @param {import("./model.js").Column} column */
function lastName(column) {
    return column.name.slice(column.name.lastIndexOf(".") + 1);
}

/**
 * @param {import("./model.js").Column} column
 * @returns {Offer}
 */
function makersOf(column) {
    const flows = flowsOf(column, "up");
    const statements = statementsOf(flows);
    if (isRows(column)) {
        const sources = flows.map((flow) => flow.up).filter((up) => !isRows(up) && !isRest(up));
        const clauses = FILTER_CLAUSES.map((words) => String.raw`\b(?:${words})\b`);
        const words = [...new Set(sources.map(lastName))];
        return {
            heading: "Filtered by",
            statements,
            words,
            findSpot: (sql) => findFirst(sql, clauses),
        };
    }
    const name = lastName(column);
    // No flow leads to COUNT(*) AS orders.
    const writers = statements.length ? [] : tellingWriters(column.table);
    for (const writer of writers.slice(0, MOST_SEARCHED_WRITERS)) {
        statements.push(...(findComputation(sqlOf(writer), name) ? [writer] : []));
    }
    /** @type {Offer["findSpot"]} */
    const findSpot = (sql) =>
        findComputation(sql, name) ?? findFirst(sql, [wordPattern(name), String.raw`(?<!\()\*`]);
    return { heading: "Computed by", statements, words: [name], findSpot };
}

/**
 * @param {import("./model.js").Column} column
 * @returns {Offer[]}
 */
export function columnOffers(column) {
    const makers = makersOf(column);
    const making = new Set(makers.statements);
    const name = isRows(column) || isRest(column) ? column.table.leaf : lastName(column);
    /** @type {(heading: string, statements: Statement[]) => Offer} */
    const naming = (heading, statements) => ({
        heading,
        statements: statements.filter((statement) => !making.has(statement)),
        words: [name],
        findSpot: (sql) => findFirst(sql, [wordPattern(name)]),
    });
    return [
        makers,
        naming("Its table is written by", tellingWriters(column.table)),
        naming(
            "Read by",
            isRows(column) ? column.table.readers : statementsOf(flowsOf(column, "down")),
        ),
    ];
}
