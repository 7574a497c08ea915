// The search box: finds tables, then columns, whose names hold every word that is typed.
import { byId, html } from "./dom.js";
import { linkToTable } from "./estate.js";
import { entry, tableEntry } from "./panel.js";

const RESULT_LIMIT = 50;

/**
 * @param {import("./estate.js").Table[]} tables
 * @param {string} query in lower case
 */
function findEntries(tables, query) {
    const words = query.split(/\s+/);
    /** @type {(name: string) => boolean} */
    const fits = (name) => words.every((word) => name.includes(word));
    /** @type {(table: import("./estate.js").Table) => number} */
    const rank = ({ leaf }) => (fits(leaf.toLowerCase()) ? 0 : 1000) + leaf.length;
    const found = tables
        .filter((table) => fits(table.name.toLowerCase()))
        .sort((left, right) => rank(left) - rank(right))
        .slice(0, RESULT_LIMIT)
        .map((table) => tableEntry(table));
    for (const table of tables) {
        const prefix = table.name.toLowerCase();
        for (const [key, { name }] of fits(prefix) ? [] : table.columns) {
            if (found.length < RESULT_LIMIT && fits(`${prefix}.${key}`)) {
                found.push(
                    entry(
                        linkToTable(table, name),
                        table.type,
                        `${table.leaf}.${name}`,
                        table.dataset.label,
                    ),
                );
            }
        }
    }
    return found;
}

/** @param {import("./estate.js").Estate} estate */
export function watchSearch(estate) {
    const input = byId("search", HTMLInputElement);
    const results = byId("results", HTMLDivElement);
    /** @type {HTMLAnchorElement[]} */
    let found = [];
    let chosen = 0;
    /** @param {number} index */
    const choose = (index) => {
        chosen = Math.max(0, Math.min(index, found.length - 1));
        found.forEach((result, place) => result.classList.toggle("chosen", place === chosen));
        found[chosen]?.scrollIntoView({ block: "nearest" });
    };
    input.oninput = input.onfocus = () => {
        const query = input.value.trim().toLowerCase();
        found = query ? findEntries(estate.tables, query) : [];
        results.replaceChildren(
            ...(found.length ? found : [html("div", {}, ["Nothing matches."])]),
        );
        results.hidden = !query;
        choose(0);
    };
    input.onblur = () => (results.hidden = true);
    results.onmousedown = (event) => event.preventDefault(); // a blur would hide them too soon
    results.onclick = () => input.blur();
    input.onkeydown = (event) => {
        if (event.key === "Enter") {
            found[chosen]?.click();
        } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
            event.preventDefault();
            choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
        }
    };
    document.onkeydown = (event) => {
        if (event.key === "/" && event.target !== input) {
            event.preventDefault();
            input.focus();
            input.select();
        }
    };
}
