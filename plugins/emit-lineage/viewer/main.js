// Starts the viewer, and shows the view that the link names. A link has the parameters dataset,
// table, type, column, up, down, list and sql.
import { byId, html, visible } from "../../../sdk/web/dom.js";
import { showTabs } from "../../../sdk/web/lists.js";
import {
    changedLink,
    copyLinkWith,
    linkParameters,
    restoreScroll,
    watchLinks,
} from "../../../sdk/web/navigation.js";
import { watchSplitter } from "../../../sdk/web/splitter.js";
import { canvasRoom, fitDrawing, showLayout, watchCanvas } from "./camera.js";
import { caution, lineageGaps } from "./gaps.js";
import { drawKey } from "./key.js";
import { READABLE_SCALE, fittingScale, layOutBest } from "./layout.js";
import { WAYS, findColumn, hasAllColumns, isRelation, loadLineage } from "./model.js";
import { linkToView } from "./names.js";
import { savePicture } from "./picture.js";
import { watchSearch } from "./search.js";
import { offerStatements, widenWith } from "./sql-pane.js";
import { columnView, datasetView, overview, tableView } from "./views.js";

/** @typedef {import("./views.js").View} View */

const DEPTHS = ["auto", "0", "1", "2", "3", "all"];

const lineage = loadLineage(JSON.parse(byId("data", HTMLScriptElement).text));

/** @param {import("./model.js").Way} way */
function showDepth(way) {
    const depth = DEPTHS.find((choice) => choice === linkParameters().get(way)) ?? "auto";
    byId(way, HTMLSelectElement).value = depth;
    return depth === "auto" ? undefined : depth === "all" ? Infinity : Number(depth);
}

/**
 * The view to show in place of one that a link names in vain.
 * @param {View} view
 * @param {string} why
 */
function instead(view, why) {
    return { ...view, about: [...view.about, caution(why)] };
}

/** @returns {View} */
function currentView() {
    const [name, type, columnName, datasetName] = ["table", "type", "column", "dataset"].map(
        (key) => linkParameters().get(key),
    );
    const table = lineage.tables.find(
        (t) => t.name === name && (type ? t.type === type : isRelation(t)),
    );
    const depths = { up: showDepth("up"), down: showDepth("down") };
    byId("depths", HTMLSpanElement).hidden = !table;
    if (table && columnName !== null) {
        const column = findColumn(table, columnName);
        const root = columnName.toLowerCase().split(".")[0];
        const mayExist = root.startsWith("*") || table.columns.has(root) || !hasAllColumns(table);
        return mayExist
            ? columnView(column, depths)
            : instead(tableView(table, depths), `${table.leaf} has no column ${columnName}.`);
    }
    if (table) {
        return tableView(table, depths);
    }
    const dataset = lineage.datasets.find((candidate) => candidate.name === datasetName);
    if (dataset) {
        return datasetView(lineage, dataset);
    }
    const missing = name ?? datasetName;
    const view = overview(lineage);
    return missing === null ? view : instead(view, `${missing} is not in this lineage.`);
}

/** @param {View} view */
function showPanel({ heading, about, tabs, usualTab, offers, opensSql }) {
    const list = byId("list", HTMLDivElement);
    byId("heading", HTMLHeadingElement).textContent = visible(heading);
    byId("about", HTMLDivElement).replaceChildren(...about);
    showTabs(byId("tabs", HTMLElement), list, tabs, usualTab);
    offerStatements(offers, opensSql);
    restoreScroll(list);
}

/** @param {View} view */
function showGraph({ title, scenes, gaps }) {
    const layout = layOutBest(scenes, canvasRoom());
    const cropped = fittingScale(layout, canvasRoom()) < READABLE_SCALE;
    const advice = cropped ? " Drag to see the rest of the drawing, or press Fit." : "";
    byId("caption", HTMLElement).textContent = layout.scene.caption + advice;
    const key = byId("key", SVGSVGElement);
    key.replaceChildren(drawKey(layout.scene, key.getBoundingClientRect().width).group);
    showLayout(layout);
    const remarks = [
        ...gaps.flatMap(({ missing, unsure }) => [...missing, ...unsure]),
        ...lineageGaps(lineage).map((gap) => `In all: ${gap}.`),
    ];
    byId("export", HTMLButtonElement).onclick = () => savePicture(layout, title, remarks);
}

function showView() {
    const view = currentView();
    document.title = `${visible(view.title)} · Lineage`;
    byId("home", HTMLAnchorElement).href = linkToView({});
    byId("gaps", HTMLAnchorElement).href = linkToView({ list: "gaps" });
    showPanel(view);
    showGraph(view);
}

function prepareHeader() {
    for (const way of WAYS) {
        const choices = byId(way, HTMLSelectElement);
        choices.append(...DEPTHS.map((depth) => html("option", {}, [depth])));
        choices.onchange = () => {
            location.hash = changedLink({
                [way]: choices.value === "auto" ? null : choices.value,
                list: way,
            });
        };
    }
    const gaps = lineageGaps(lineage);
    byId("gaps", HTMLAnchorElement).textContent = visible(`Gaps: ${gaps.join(", ")}`);
    byId("gaps", HTMLAnchorElement).hidden = !gaps.length;
    byId("fit", HTMLButtonElement).onclick = fitDrawing;
    copyLinkWith(byId("link", HTMLButtonElement));
    watchSearch(lineage);
}

prepareHeader();
watchCanvas();
widenWith(byId("widen", HTMLButtonElement));
watchSplitter(byId("side-splitter", HTMLDivElement), "--side-width");
watchSplitter(byId("sql-splitter", HTMLDivElement), "--sql-height");
watchLinks(showView, () => byId("heading", HTMLHeadingElement));
