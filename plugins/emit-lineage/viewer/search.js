// The search box: finds datasets, tables and columns whose names hold every word that is typed.
import { byId, html } from "../../../sdk/web/dom.js";
import { focusOnSlash, hasWords, searchWords } from "../../../sdk/web/finder.js";
import { entry, longList } from "../../../sdk/web/lists.js";
import { countedTables, datasetEntry, linkToTable, tableEntry, tableLabel } from "./names.js";

/** @typedef {{rank: number, draw: () => Node}} Hit The lowest rank comes first. */

const FIRST_HITS = 50;

/**
 * A name that ends in what was typed comes first, then one whose last part holds it; of two such,
 * the shorter.
 * @param {string} name in lower case
 * @param {string} leaf its last part
 * @param {string[]} words
 */
function rankOf(name, leaf, words) {
    const exact = `.${name}`.endsWith(`.${words.join(".")}`);
    return (
        (exact ? 0 : hasWords(leaf.toLowerCase(), words) ? 1e6 : 2e6) + (exact ? 0 : leaf.length)
    );
}

/**
 * @param {import("./model.js").Table} table
 * @param {string[]} words
 * @returns {Hit[]}
 */
function tableHits(table, words) {
    const prefix = table.name.toLowerCase();
    const fits = hasWords(prefix, words);
    const hits = fits
        ? [{ rank: rankOf(prefix, table.leaf, words), draw: () => tableEntry(table, table.type) }]
        : [];
    for (const [key, { name }] of table.columns) {
        // A table's name is in the name of each of its columns, and that alone is no match.
        if (fits ? key.includes(words[words.length - 1]) : hasWords(`${prefix}.${key}`, words)) {
            const label = `${tableLabel(table)}.${name}`;
            const draw = () =>
                entry(linkToTable(table, name), `hued ${table.type}`, label, "column");
            hits.push({ rank: 5e5 + rankOf(`${prefix}.${key}`, name, words), draw });
        }
    }
    return hits;
}

/**
 * @param {import("./model.js").Lineage} lineage
 * @param {string[]} words
 * @returns {Hit[]}
 */
function findHits(lineage, words) {
    const datasets = lineage.datasets
        .filter(({ name }) => hasWords(name.toLowerCase(), words))
        .map((dataset) => ({
            rank: 1 + rankOf(dataset.name.toLowerCase(), dataset.label, words),
            draw: () => datasetEntry(dataset, `dataset of ${countedTables(dataset.tables)}`),
        }));
    const hits = [...datasets, ...lineage.tables.flatMap((table) => tableHits(table, words))];
    return hits.sort((left, right) => left.rank - right.rank);
}

/**
 * @param {import("./model.js").Lineage} lineage
 * @param {string[]} words
 */
function drawResults(lineage, words) {
    // A pasted name may have a project that the SQL leaves out.
    const shorter = words.map((word) => word.replace(/^[^.]+\.(?=[^.]+\.)/, ""));
    const exact = findHits(lineage, words);
    const hits = exact.length ? exact : findHits(lineage, shorter);
    const remark = hits.length
        ? `Nothing has that name. These match ${shorter.join(" ")}:`
        : "Nothing matches.";
    return [
        ...(exact.length ? [] : [html("p", { class: "rest" }, [remark])]),
        longList(`search ${performance.now()}`, hits, (hit) => hit.draw(), FIRST_HITS),
    ];
}

/** @param {import("./model.js").Lineage} lineage */
export function watchSearch(lineage) {
    const input = byId("search", HTMLInputElement);
    const results = byId("results", HTMLDivElement);
    let chosen = 0;
    /** @param {number} index */
    const choose = (index) => {
        const links = results.getElementsByTagName("a");
        if (index === links.length) {
            results.querySelector("button")?.click(); // the arrow key goes on into the rest
        }
        links[chosen]?.classList.remove("chosen");
        chosen = Math.max(0, Math.min(index, links.length - 1));
        links[chosen]?.classList.add("chosen");
        links[chosen]?.scrollIntoView({ block: "nearest" });
    };
    input.oninput = input.onfocus = () => {
        const words = searchWords(input.value);
        results.replaceChildren(...(words.length ? drawResults(lineage, words) : []));
        results.hidden = !words.length;
        choose(0);
    };
    input.onblur = () => (results.hidden = true);
    results.onmousedown = (event) => event.preventDefault(); // a blur would hide them too soon
    results.onclick = ({ target }) =>
        target instanceof Element && target.closest("a") && input.blur();
    input.onkeydown = (event) => {
        if (event.key === "Enter") {
            results.getElementsByTagName("a")[chosen]?.click();
        } else if (event.key === "Escape") {
            input.blur();
        } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
            event.preventDefault();
            choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
        }
    };
    focusOnSlash(input);
}
