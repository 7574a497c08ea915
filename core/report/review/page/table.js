// The table of actions: source, target, how it is written, and when.
import { button, counted, countedPart, figure, html, visible } from "../../../../sdk/web/dom.js";
import { fillList } from "../../../../sdk/web/lists.js";
import { changedLink, linkParameters, linkTo } from "../../../../sdk/web/navigation.js";
import { saveCsv } from "../../../../sdk/web/saving.js";
import { filteredActions } from "./filters.js";
import { decisionsOf, gravity } from "./model.js";
import { badge, breakable, emptyNote, linkToAction, toneOf } from "./parts.js";

/** @typedef {import("./model.js").Action} Action */

const FIRST_ROWS = 100;
const MOST_TARGETS_IN_A_CELL = 3;

/** @param {Action} action */
function worstFirst(action) {
    const worst = action.warnings.reduce((most, { code }) => Math.max(most, gravity(code)), 0);
    return -(worst * 1e6 + decisionsOf(action).length);
}

/** @type {{name: string, label: string, keyOf: (action: Action) => string | number}[]} */
const TABLE_COLUMNS = [
    { name: "source", label: "Source", keyOf: () => 0 }, // actions come in the order of the input
    { name: "target", label: "Target", keyOf: (action) => action.targets.join() },
    { name: "type", label: "Type", keyOf: (action) => action.type },
    { name: "mode", label: "Writes", keyOf: (action) => action.modes.join() },
    { name: "schedule", label: "Schedule", keyOf: (action) => action.schedule },
    { name: "state", label: "To decide", keyOf: worstFirst },
];

function sortColumn() {
    return (
        TABLE_COLUMNS.find(({ name }) => name === linkParameters().get("sort")) ?? TABLE_COLUMNS[0]
    );
}

/**
 * The actions that the table lists, in its order. Those with an empty cell come last.
 * @param {Action[]} actions
 */
export function listedActions(actions) {
    const { keyOf } = sortColumn();
    return filteredActions(actions)
        .map((action) => ({ action, key: keyOf(action) }))
        .sort(({ key: a }, { key: b }) => +(a === "") - +(b === "") || +(a > b) - +(a < b))
        .map(({ action }) => action);
}

/** @param {Action} action */
export function stateBadges(action) {
    const decisions = decisionsOf(action);
    const [worst] = decisions.map(({ code }) => code).sort((a, b) => gravity(b) - gravity(a));
    return [
        ...(worst ? [badge(toneOf(worst), counted(decisions.length, "warning"))] : []),
        ...(action.disabled ? [badge("bad", "disabled")] : []),
    ];
}

/** @param {Action} action */
function drawActionRow(action) {
    const targets = action.targets.slice(0, MOST_TARGETS_IN_A_CELL);
    const others = action.targets.length - targets.length;
    const absorbed = action.parts.slice(1);
    const cells = [
        [
            html(
                "a",
                { class: "stop", href: linkToAction(action) },
                breakable(action.place || action.id),
            ),
            ...absorbed.map(({ place }) => html("div", {}, ["and ", ...breakable(place)])),
        ],
        [
            ...targets.map((target) => html("div", {}, breakable(target))),
            ...(others ? [html("small", {}, [`and ${figure(others)} more`])] : []),
        ],
        [action.type],
        [action.modes.join(", ")],
        [visible(action.schedule)],
        stateBadges(action),
    ];
    return html(
        "tr",
        {},
        cells.map((cell) => html("td", {}, cell)),
    );
}

/** @param {Action[]} actions */
function saveTable(actions) {
    const rows = actions.map((action) => [
        action.parts.map((part) => part.place).join(" "),
        action.outputPath,
        action.targets.join(" "),
        action.type,
        action.modes.join(", "),
        action.schedule,
        action.disabled ? "yes" : "no",
        [...new Set(decisionsOf(action).map(({ code }) => code.name))].join(" "),
    ]);
    const header = [
        "source",
        "output",
        "target",
        "type",
        "writes",
        "schedule",
        "disabled",
        "warnings",
    ];
    saveCsv("actions.csv", [header, ...rows]);
}

/** @param {import("./model.js").Review} review */
export function tableView({ actions }) {
    const listed = listedActions(actions);
    const headings = TABLE_COLUMNS.map(({ name, label }) =>
        html(
            "th",
            { class: name, ...(name === sortColumn().name && { "aria-sort": "ascending" }) },
            [html("a", { href: changedLink({ sort: name }) }, [label])],
        ),
    );
    const body = html("tbody");
    const rest = fillList("actions", body, listed, drawActionRow, FIRST_ROWS);
    const clear = html("a", { href: linkTo({ view: "actions" }) }, [
        "Clear the search and filters",
    ]);
    return [
        html("div", { class: "bar" }, [
            html("h1", { tabindex: -1 }, [countedPart(listed.length, actions.length, "action")]),
            html("p", {}, listed.length < actions.length ? [clear] : []),
            button("Save CSV", () => saveTable(listed), { id: "csv" }),
        ]),
        html("table", {}, [html("thead", {}, [html("tr", {}, headings)]), body]),
        listed.length ? rest : emptyNote("No action matches."),
    ];
}
