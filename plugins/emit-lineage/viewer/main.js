// Starts the viewer, and shows the view that the link names.
import { drawScene, exportDrawing, fitDrawing, watchPointer } from "./canvas.js";
import { byId, html, visible } from "./dom.js";
import { WAYS, findColumn, isRelation, loadEstate } from "./estate.js";
import { datasetPanel, overviewPanel, tablePanel } from "./panel.js";
import { columnScene, datasetScene, overviewScene, tableScene } from "./scenes.js";
import { watchSearch } from "./search.js";

const DEPTHS = ["auto", "0", "1", "2", "3", "all"];

const estate = loadEstate(JSON.parse(byId("data", HTMLScriptElement).text));

function linkParameters() {
    return new URLSearchParams(location.hash.slice(1));
}

/** @param {import("./estate.js").Way} way */
function showDepth(way) {
    const depth = DEPTHS.find((choice) => choice === linkParameters().get(way)) ?? "auto";
    byId(way, HTMLSelectElement).value = depth;
    return depth === "auto" ? undefined : depth === "all" ? Infinity : Number(depth);
}

function currentView() {
    const parameters = linkParameters();
    const [name, type, columnName] = ["table", "type", "column"].map((key) => parameters.get(key));
    const table = estate.tables.find(
        (t) => t.name === name && (type ? t.type === type : isRelation(t)),
    );
    byId("depths", HTMLSpanElement).hidden = !table;
    const depths = { up: showDepth("up"), down: showDepth("down") };
    if (table && columnName !== null) {
        const column = findColumn(table, columnName);
        const title = `${table.name}.${column.name}`;
        return { title, scene: columnScene(column, depths), panel: tablePanel(table, column) };
    }
    if (table) {
        return { title: table.name, scene: tableScene(table, depths), panel: tablePanel(table) };
    }
    const dataset = estate.datasets.find(
        (candidate) => candidate.name === parameters.get("dataset"),
    );
    if (dataset) {
        return { title: dataset.name, scene: datasetScene(dataset), panel: datasetPanel(dataset) };
    }
    const scene = overviewScene(estate);
    const missing = name ?? parameters.get("dataset");
    if (missing !== null) {
        scene.caption = `${missing} is not in this lineage. ${scene.caption}`;
    }
    return { title: "Overview", scene, panel: overviewPanel(estate) };
}

function showView() {
    const { title, scene, panel } = currentView();
    document.title = `${visible(title)} · Lineage`;
    byId("caption", HTMLParagraphElement).textContent = visible(scene.caption);
    byId("panel", HTMLElement).replaceChildren(...panel);
    byId("panel", HTMLElement).scrollTop = 0;
    drawScene(scene);
}

async function copyLink() {
    const button = byId("link", HTMLButtonElement);
    try {
        await navigator.clipboard.writeText(location.href);
        button.textContent = "Copied";
    } catch {
        button.textContent = "Copy it from the address bar";
    }
    setTimeout(() => (button.textContent = "Copy link"), 2000);
}

for (const way of WAYS) {
    const choices = byId(way, HTMLSelectElement);
    choices.append(...DEPTHS.map((depth) => html("option", {}, [depth])));
    choices.onchange = () => {
        const parameters = linkParameters();
        parameters.set(way, choices.value);
        location.hash = parameters.toString();
    };
}
byId("fit", HTMLButtonElement).onclick = () => fitDrawing();
byId("link", HTMLButtonElement).onclick = copyLink;
byId("export", HTMLButtonElement).onclick = exportDrawing;
window.onhashchange = showView;
watchPointer();
watchSearch(estate);
showView();
