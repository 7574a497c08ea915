// The search and the menus that narrow the table of actions. Their state is in the link.
import { byId, html, visible } from "../../../../sdk/web/dom.js";
import { hasWords } from "../../../../sdk/web/finder.js";
import { changedLink, linkParameters } from "../../../../sdk/web/navigation.js";
import { decisionsOf } from "./model.js";
import { typedWords } from "./parts.js";

/** @typedef {import("./model.js").Action} Action */

/** @type {{name: string, label: string, valuesOf: (action: Action) => string[]}[]} */
const FILTERS = [
    { name: "state", label: "State", valuesOf: statesOf },
    { name: "type", label: "Type", valuesOf: (action) => [action.type] },
    { name: "mode", label: "Writes", valuesOf: (action) => action.modes },
    { name: "schedule", label: "Schedule", valuesOf: (action) => [action.schedule || "none"] },
    { name: "code", label: "Code", valuesOf: (action) => action.warnings.map((w) => w.code.name) },
];

/** @type {WeakMap<Action, {names: string, sql?: string}>} in lower case */
const searchTexts = new WeakMap();

/** @param {Action} action */
function statesOf(action) {
    return [
        decisionsOf(action).length ? "to decide" : "nothing to decide",
        action.disabled ? "disabled" : "",
        action.risks.length ? "touches production" : "",
    ].filter(Boolean);
}

/**
 * @param {Action} action
 * @param {boolean} inSql
 */
function searchText(action, inSql) {
    const texts = searchTexts.get(action) ?? { names: "" };
    searchTexts.set(action, texts);
    const { title, parts, outputPath, targets, schedule, warnings } = action;
    texts.names ||= [title, ...parts.map((part) => part.place), outputPath, ...targets, schedule]
        .concat(warnings.map(({ code, message }) => `${code.name} ${message}`))
        .join(" ")
        .toLowerCase();
    // The words of a search have no quotes.
    return inSql
        ? (texts.sql ??= `${texts.names} ${(action.output ?? action.parts[0].text).toLowerCase().replace(/[`'"]/g, "")}`)
        : texts.names;
}

/**
 * The actions that the link's search and filters let through.
 * @param {Action[]} actions
 */
export function filteredActions(actions) {
    const parameters = linkParameters();
    const words = typedWords();
    const active = FILTERS.filter(({ name }) => parameters.has(name));
    return actions.filter(
        (action) =>
            active.every(({ name, valuesOf }) =>
                valuesOf(action).includes(parameters.get(name) ?? ""),
            ) &&
            (!words.length || hasWords(searchText(action, parameters.has("sql")), words)),
    );
}

/** @param {Action[]} actions */
export function prepareFilters(actions) {
    const menus = FILTERS.map(({ name, label, valuesOf }) => {
        const values = [...new Set(actions.flatMap(valuesOf))].sort();
        const options = values.map((value) => html("option", { value }, [visible(value)]));
        const menu = html("select", { id: `filter-${name}` }, [
            html("option", { value: "" }, ["any"]),
            ...options,
        ]);
        menu.onchange = () => (location.hash = changedLink({ [name]: menu.value || null }));
        return html("label", {}, [`${label} `, menu]);
    });
    byId("filters", HTMLElement).prepend(...menus);
    const inSql = byId("in-sql", HTMLInputElement);
    inSql.onchange = () => (location.hash = changedLink({ sql: inSql.checked ? "1" : null }));
}

export function showFilters() {
    for (const { name } of FILTERS) {
        byId(`filter-${name}`, HTMLSelectElement).value = linkParameters().get(name) ?? "";
    }
    byId("in-sql", HTMLInputElement).checked = linkParameters().has("sql");
}
