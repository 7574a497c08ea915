// What datasets, tables and columns are called on the page, and the links that lead to them.
import { counted } from "../../../sdk/web/dom.js";
import { entry } from "../../../sdk/web/lists.js";
import { linkParameters, linkTo } from "../../../sdk/web/navigation.js";
import { isRelation, isRest, isRows } from "./model.js";

/** @typedef {import("./model.js").Table} Table */

/**
 * Every link carries the depths that the user chose, so that a click does not reset the menus.
 * @param {Record<string, string | undefined>} parameters
 */
export function linkToView(parameters) {
    const current = linkParameters();
    return linkTo({ ...parameters, up: current.get("up"), down: current.get("down") });
}

/** @param {import("./model.js").Dataset} dataset */
export function linkToDataset(dataset) {
    return linkToView({ dataset: dataset.name });
}

/**
 * @param {Table} table
 * @param {string} [column]
 */
export function linkToTable(table, column) {
    return linkToView({
        table: table.name,
        type: isRelation(table) ? undefined : table.type,
        column,
    });
}

/**
 * The dataset and the table, with the project only where two datasets have one name.
 * @param {Table} table
 */
export function tableLabel({ name, leaf, dataset }) {
    return name === leaf ? leaf : `${dataset.label}.${leaf}`;
}

/** @param {import("./model.js").Column} column */
export function columnLabel(column) {
    return isRows(column) ? "(its rows)" : isRest(column) ? "(its unknown columns)" : column.name;
}

/**
 * "3 tables", or "3 routines" if there is no table among them.
 * @param {Table[]} tables
 */
export function countedTables(tables) {
    const relations = tables.filter(isRelation).length;
    return relations || !tables.length
        ? counted(relations, "table")
        : counted(tables.length, tables[0].type === "storage" ? "path" : "routine");
}

/**
 * @param {Table} table
 * @param {string} remark
 */
export function tableEntry(table, remark = "") {
    return entry(linkToTable(table), `hued ${table.type}`, tableLabel(table), remark);
}

/**
 * @param {import("./model.js").Dataset} dataset
 * @param {string} remark
 */
export function datasetEntry(dataset, remark = countedTables(dataset.tables)) {
    return entry(linkToDataset(dataset), "hued dataset", dataset.label, remark);
}
