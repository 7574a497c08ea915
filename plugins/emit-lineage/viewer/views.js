// The four views: overview, dataset, table and column. The panel lists in full what the graph may
// draw only a part of.
import { button, counted, figure, html, visible } from "../../../sdk/web/dom.js";
import { entry, longList } from "../../../sdk/web/lists.js";
import { columnScenes } from "./column-scenes.js";
import { caution, columnTraceGaps, tableTraceGaps } from "./gaps.js";
import { WAYS, hasAllColumns, isGuessed, isRelation, isRest, isRows } from "./model.js";
import { columnLabel, datasetEntry, linkToDataset, linkToTable, tableEntry } from "./names.js";
import { datasetLinks, overviewScenes } from "./overview-scenes.js";
import { busiestFirst } from "./scene.js";
import { openStatement } from "./sql-pane.js";
import { columnOffers, placeOf, tableOffers } from "./statements.js";
import { groupScenes, tableScenes } from "./table-scenes.js";
import { columnTraceTab, tableTraceTab } from "./trace-lists.js";
import { traceColumn, traceTable, withFields } from "./trace.js";

/** @typedef {import("./model.js").Column} Column */
/** @typedef {import("./model.js").Lineage} Lineage */
/** @typedef {import("./model.js").Table} Table */
/** @typedef {import("./scene.js").Depths} Depths */
/** @typedef {import("../../../sdk/web/lists.js").Tab} Tab */
/**
 * @typedef {object} View
 * @property {string} title of the page and of a saved picture
 * @property {string} heading
 * @property {(Node | string)[]} about
 * @property {Tab[]} tabs
 * @property {string} usualTab
 * @property {import("./scene.js").Scenes} scenes
 * @property {import("./statements.js").Offer[]} offers
 * @property {boolean} [opensSql] false if the SQL waits for the user to pick a statement
 * @property {import("./gaps.js").Gaps[]} gaps what its traces may lack
 */

/**
 * @template T
 * @param {string} name
 * @param {string} label
 * @param {T[]} items
 * @param {(item: T) => Node} draw
 * @returns {Tab}
 */
function listTab(name, label, items, draw) {
    return { name, label, count: figure(items.length), draw: () => [longList(name, items, draw)] };
}

/**
 * @param {Lineage} lineage
 * @returns {Tab}
 */
function gapsTab({ failed, doubtful, selection }) {
    /** @param {import("./model.js").Statement} statement */
    const opener = (statement) =>
        button(visible(placeOf(statement)), () => openStatement(statement), { class: "entry" });
    const failures = () => [
        caution("These files could not be read, so all they do is missing. sql2sqlx printed why."),
        longList("failed", failed, (path) => html("div", { class: "entry" }, [visible(path)])),
    ];
    const doubts = () => [
        caution("These statements were not fully understood, so links may be missing."),
        longList("doubtful", doubtful, opener),
    ];
    return {
        name: "gaps",
        label: "Gaps",
        count: figure(failed.length + doubtful.length + (selection ? 1 : 0)),
        draw: () => [
            ...(selection ? [caution(`Traces end where --select ${selection} ends.`)] : []),
            ...(failed.length ? failures() : []),
            ...(doubtful.length ? doubts() : []),
        ],
    };
}

/**
 * @param {Lineage} lineage
 * @returns {View}
 */
export function overview(lineage) {
    const { tables, datasets, doubtful } = lineage;
    const relations = tables.filter(isRelation);
    const sources = relations.filter((table) => table.type === "source").length;
    const mostRead = [...relations].sort((a, b) => b.down.length - a.down.length);
    const gaps = gapsTab(lineage);
    return {
        title: "Overview",
        heading: counted(relations.length, "table"),
        about: [
            `${figure(relations.length - sources)} written here and ${counted(sources, "source")}, ` +
                `in ${counted(datasets.length, "dataset")}`,
        ],
        tabs: [
            listTab("tables", "Tables", mostRead, (t) => tableEntry(t, `feeds ${t.down.length}`)),
            listTab("datasets", "Datasets", datasets, (dataset) => datasetEntry(dataset)),
            ...(gaps.count === "0" ? [] : [gaps]),
        ],
        usualTab: "tables",
        scenes: overviewScenes(lineage),
        offers: [{ heading: "At", statements: doubtful, words: [], findSpot: () => undefined }],
        opensSql: false,
        gaps: [],
    };
}

/**
 * @param {Lineage} lineage
 * @param {import("./model.js").Dataset} dataset
 * @returns {View}
 */
export function datasetView(lineage, dataset) {
    const links = datasetLinks(lineage.datasets);
    /** @type {(way: import("./model.js").Way, label: string) => Tab} */
    const linkTab = (way, label) => {
        const own = links.filter((link) => link[way === "up" ? "down" : "up"] === dataset);
        return listTab(way, label, own, (link) =>
            datasetEntry(link[way], counted(link.count, "link")),
        );
    };
    /** @param {Table} table */
    const draw = (table) => tableEntry(table, `${table.up.length} in, ${table.down.length} out`);
    return {
        title: dataset.name,
        heading: dataset.name,
        about: ["dataset"],
        tabs: [
            listTab("tables", "Tables", busiestFirst(dataset.tables), draw),
            linkTab("up", "Fed by"),
            linkTab("down", "Feeds"),
        ],
        usualTab: "tables",
        scenes: groupScenes(dataset.tables),
        offers: [],
        gaps: [],
    };
}

/**
 * @param {Column} column
 * @param {boolean} chosen
 */
function columnEntry(column, chosen) {
    const { table, name, type, up, unknown } = column;
    const named = up.filter((flow) => !isRows(flow.up)).map((flow) => columnLabel(flow.up));
    const sources = [...new Set(named)];
    const more = sources.length > 3 ? ` and ${sources.length - 3} more` : "";
    const origin = sources.length ? `← ${sources.slice(0, 3).join(", ")}${more}` : type;
    const guessed = !isRows(column) && !isRest(column) && isGuessed(column);
    const doubt = guessed ? "guessed" : unknown.size ? "source unknown" : "";
    const style = `column ${chosen ? "chosen" : ""} ${doubt ? "unknown" : ""}`;
    return entry(linkToTable(table, name), style, columnLabel(column), doubt || origin);
}

/**
 * @param {Table} table
 * @param {Column} [chosen]
 * @returns {Tab}
 */
function columnsTab(table, chosen) {
    const columns = [...table.columns.values()].filter((column) => !column.whole);
    const standIns = [table.rest, table.rows].filter(
        (c) => c.up.length || c.unknown.size || c.down.length,
    );
    const listed = [...columns.flatMap(withFields), ...standIns];
    const partial = isRelation(table) && !hasAllColumns(table);
    const warning = "Not all of its columns are known. These are the ones that your SQL names.";
    return {
        name: "columns",
        label: "Columns",
        count: figure(columns.length) + (partial ? "+" : ""),
        draw: () => [
            ...(partial ? [caution(warning)] : []),
            longList("columns", listed, (column) => columnEntry(column, column === chosen)),
        ],
    };
}

/**
 * The tab of the one way that the user set a depth for, if any.
 * @param {Depths} depths
 */
function tabOfDepths(depths) {
    const ways = WAYS.filter((way) => depths[way]);
    return ways.length === 1 ? ways[0] : undefined;
}

/**
 * @param {string} href
 * @param {string} text
 */
function textLink(href, text) {
    return html("a", { href }, [visible(text)]);
}

/**
 * @param {Table} table
 * @param {Depths} depths
 * @returns {View}
 */
export function tableView(table, depths) {
    const traces = WAYS.map((way) => traceTable(table, way));
    return {
        title: table.name,
        heading: table.leaf,
        about: [`${table.type} in `, textLink(linkToDataset(table.dataset), table.dataset.name)],
        tabs: [
            columnsTab(table),
            ...WAYS.map((way, index) => tableTraceTab(table, traces[index], way)),
        ],
        usualTab: tabOfDepths(depths) ?? (table.columns.size ? "columns" : "down"),
        scenes: tableScenes(table, traces, depths),
        offers: tableOffers(table),
        gaps: WAYS.map((way, index) => tableTraceGaps([table, ...traces[index].keys()], way)),
    };
}

/**
 * What a reader should know before trusting the trace of a column.
 * @param {Column} column
 */
function columnCautions(column) {
    if (isRows(column) || isRest(column) || !isGuessed(column)) {
        return [...column.unknown].slice(0, 2).map((why) => `Unknown source ${why}.`);
    }
    return [
        `This is a guess: nothing shows that ${column.table.leaf} has a column ${column.name}.`,
    ];
}

/**
 * @param {Column} column
 * @param {Depths} depths
 * @returns {View}
 */
export function columnView(column, depths) {
    const { table } = column;
    const traces = WAYS.map((way) => traceColumn(column, way));
    const standIn = isRows(column) || isRest(column);
    const kind = isRows(column)
        ? "which rows are in"
        : standIn
          ? "a * that was not expanded, in"
          : "column of";
    return {
        title: `${table.name}${standIn ? " " : "."}${columnLabel(column)}`,
        heading: columnLabel(column),
        about: [
            `${kind} `,
            textLink(linkToTable(table), table.name),
            ...columnCautions(column).map(caution),
        ],
        tabs: [
            columnsTab(table, column),
            ...WAYS.map((way, index) => columnTraceTab(column, traces[index], way)),
        ],
        usualTab: tabOfDepths(depths) ?? (traces[1].columns.size ? "down" : "up"),
        scenes: columnScenes(column, traces, depths),
        offers: columnOffers(column),
        gaps: WAYS.map((way, index) => columnTraceGaps(column, traces[index], way)),
    };
}
