// The panel beside the graph. It lists in full what the graph may only show a part of.
import { counted, html, linkTo, visible } from "./dom.js";
import { WAYS, countedTables, flowsOf, isRelation, linkToTable, reachFrom } from "./estate.js";
import { busiestFirst } from "./scenes.js";

/** @typedef {import("./estate.js").Statement} Statement */

const FIRST_ENTRIES = 12;
const MORE_ENTRIES = 500;

/**
 * @param {string} link
 * @param {string} style
 * @param {string} name
 * @param {string} remark
 */
export function entry(link, style, name, remark) {
    return html("a", { href: link, class: `entry ${style}`, title: visible(remark) }, [
        html("span", {}, [visible(name)]),
        html("small", {}, [visible(remark)]),
    ]);
}

/**
 * @param {import("./estate.js").Table} table
 * @param {string} remark
 */
export function tableEntry(table, remark = "") {
    const where = table.dataset.label;
    return entry(
        linkToTable(table),
        table.type,
        table.leaf,
        remark ? `${remark} · ${where}` : where,
    );
}

/**
 * A heading and a list that is drawn as far as the user asks; nothing for an empty list.
 * @template T
 * @param {string} heading
 * @param {T[]} items
 * @param {(item: T, index: number) => Node} draw
 * @param {number} first
 */
function section(heading, items, draw, first = FIRST_ENTRIES) {
    const count = html("small", {}, [items.length.toLocaleString("en")]);
    const more = html("button", { type: "button" }, ["Show more"]);
    const list = html("details", { open: "" }, [html("summary", {}, [heading, count]), more]);
    let shown = 0;
    /** @param {number} added */
    const show = (added) => {
        more.before(
            ...items.slice(shown, shown + added).map((item, index) => draw(item, shown + index)),
        );
        shown += added;
        more.hidden = shown >= items.length;
    };
    more.onclick = () => show(MORE_ENTRIES);
    show(first);
    return items.length ? [list] : [];
}

/**
 * The SQL, with each use of `word` marked.
 * @param {string} sql
 * @param {string} word
 */
function markedSql(sql, word) {
    const pieces = /^\w+$/.test(word) ? sql.split(new RegExp(`\\b(${word})\\b`, "i")) : [sql];
    return html(
        "pre",
        {},
        pieces.map((piece, index) => (index % 2 ? html("mark", {}, [piece]) : piece)),
    );
}

/**
 * @param {Statement} statement
 * @param {string} word
 * @param {boolean} open
 */
function statementEntry({ path, line, sql, complete }, word, open) {
    const remark = html("small", { class: "caution" }, [complete ? "" : "not fully understood"]);
    const details = html("details", {}, [
        html("summary", {}, [visible(`${path}:${line}`), remark]),
    ]);
    const addSql = () => details.children.length === 1 && details.append(markedSql(sql, word));
    details.ontoggle = addSql;
    if (open) {
        details.open = true;
        addSql();
    }
    return details;
}

/** @param {import("./estate.js").Estate} estate */
export function overviewPanel({ tables, datasets, statements }) {
    const relations = tables.filter(isRelation);
    const sources = relations.filter((table) => table.type === "source").length;
    const used = relations
        .filter((table) => table.down.length)
        .sort((a, b) => b.down.length - a.down.length);
    const doubtful = statements.filter((statement) => !statement.complete);
    return [
        html("h1", {}, [counted(relations.length, "table")]),
        html("p", {}, [
            `${(relations.length - sources).toLocaleString("en")} written here and ` +
                `${counted(sources, "source")}, in ${counted(datasets.length, "dataset")}`,
        ]),
        ...section("Most read", used, (table) => tableEntry(table, `feeds ${table.down.length}`)),
        ...section("Datasets", datasets, ({ name, label, tables: own }) =>
            entry(linkTo({ dataset: name }), "dataset", label, countedTables(own)),
        ),
        ...section(
            "Not fully understood",
            doubtful,
            (statement) => statementEntry(statement, "", false),
            5,
        ),
    ];
}

/** @param {import("./estate.js").Dataset} dataset */
export function datasetPanel({ name, tables }) {
    return [
        html("h1", {}, [visible(name)]),
        html("p", {}, ["dataset"]),
        ...section(
            "Tables",
            busiestFirst(tables),
            (table) =>
                entry(
                    linkToTable(table),
                    table.type,
                    table.leaf,
                    `${table.up.length} in, ${table.down.length} out`,
                ),
            MORE_ENTRIES,
        ),
    ];
}

/**
 * @param {import("./estate.js").Column} column
 * @param {boolean} chosen
 */
function columnEntry({ table, name, type, up, unknown }, chosen) {
    const sources = [...new Set(up.map((flow) => flow.up.name))].join(", ");
    const remark = unknown.size ? "source unknown" : sources ? `← ${sources}` : type;
    const style = `column ${chosen ? "chosen" : ""} ${unknown.size ? "unknown" : ""}`;
    return entry(linkToTable(table, chosen ? undefined : name), style, name, remark);
}

/** @param {import("./estate.js").Column} column */
function columnSections(column) {
    return [
        ...[...column.unknown].map((why) =>
            html("p", { class: "caution" }, [visible(`Unknown: ${why}`)]),
        ),
        ...WAYS.flatMap((way) =>
            section(
                `${visible(column.name)} ${way === "up" ? "comes from" : "goes to"}`,
                flowsOf(column, way),
                (flow) => {
                    const { table, name } = flow[way];
                    return entry(
                        linkToTable(table, name),
                        table.type,
                        `${table.leaf}.${name}`,
                        flow.kind,
                    );
                },
            ),
        ),
    ];
}

/** @param {import("./estate.js").Table} table */
function neighbourSections(table) {
    return WAYS.flatMap((way) =>
        section(
            way === "up" ? "Upstream" : "Downstream",
            [
                ...reachFrom(table, (from) =>
                    from[way].filter((t) => t.carriesData || way === "down"),
                ),
            ],
            ([other, distance]) => tableEntry(other, counted(distance, "step")),
            6,
        ),
    );
}

/**
 * @param {import("./estate.js").Table} table
 * @param {import("./estate.js").Column} [column]
 */
export function tablePanel(table, column) {
    const home = html("a", { href: linkTo({ dataset: table.dataset.name }) }, [
        visible(table.dataset.name),
    ]);
    const word = column?.name ?? table.leaf;
    return [
        html("h1", {}, [visible(table.leaf)]),
        html("p", {}, [`${table.type} in `, home]),
        ...(column ? columnSections(column) : neighbourSections(table)),
        ...section(
            "Columns",
            [...table.columns.values()],
            (next) => columnEntry(next, next === column),
            column ? MORE_ENTRIES : FIRST_ENTRIES,
        ),
        ...section("Written by", table.writers, (statement, index) =>
            statementEntry(statement, word, !index),
        ),
        ...section(
            "Calls",
            table.up.filter((other) => !other.carriesData),
            (other) => tableEntry(other),
            6,
        ),
        ...section("Read by", table.readers, (statement) => statementEntry(statement, word, false)),
    ];
}
