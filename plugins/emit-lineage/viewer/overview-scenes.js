// The scene that the viewer opens on: a small lineage whole, and of a large one its datasets.
import { countedPart, groupBy } from "../../../sdk/web/dom.js";
import { countedTables, linkToDataset, linkToTable } from "./names.js";
import { busiestFirst, withRestCounted } from "./scene.js";
import { groupScenes } from "./table-scenes.js";

/** @typedef {import("./model.js").Dataset} Dataset */
/** @typedef {{up: Dataset, down: Dataset, count: number}} DatasetLink */

const MOST_TABLES_SHOWN_WHOLE = 40;
const MOST_TABLES_ON_A_CARD = 8;

/**
 * How many links between tables there are from one dataset to another, most first.
 * @param {Dataset[]} datasets
 * @returns {DatasetLink[]}
 */
export function datasetLinks(datasets) {
    const links = datasets.flatMap((down) => {
        const sources = down.tables
            .flatMap((table) => table.up)
            .filter((source) => source.carriesData && source.dataset !== down);
        const groups = groupBy(sources, (source) => source.dataset);
        return [...groups].map(([up, { length }]) => ({ up, down, count: length }));
    });
    return links.sort((left, right) => right.count - left.count);
}

/**
 * @param {Dataset} dataset
 * @param {number} listed how many of its busiest tables the card lists
 * @returns {import("./scene.js").Card}
 */
function datasetCard(dataset, listed) {
    const rows = busiestFirst(listed ? dataset.tables : [])
        .slice(0, listed)
        .map((table) => ({ text: table.leaf, link: linkToTable(table), style: "" }));
    return {
        title: dataset.label,
        subtitle: countedTables(dataset.tables),
        style: dataset.tables.every((table) => table.type === "source") ? "source" : "dataset",
        link: linkToDataset(dataset),
        rows: listed ? withRestCounted(rows, dataset.tables.length) : [],
        hidden: { up: 0, down: 0 },
    };
}

/**
 * Some datasets, with every link between them.
 * @param {Dataset[]} drawn
 * @param {DatasetLink[]} links
 * @param {number} listed
 */
function drawDatasets(drawn, links, listed) {
    const cards = new Map(drawn.map((dataset) => [dataset, datasetCard(dataset, listed)]));
    /** @type {import("./scene.js").Edge[]} */
    const edges = [];
    for (const { up, down, count } of links) {
        const [from, to] = [cards.get(up), cards.get(down)];
        if (from && to) {
            edges.push({ from, to, style: count * 2 > links[0].count ? "heavy" : "" });
        } else if (from) {
            from.hidden.down++;
        } else if (to) {
            to.hidden.up++;
        }
    }
    return { cards: [...cards.values()], edges };
}

/**
 * @param {import("./model.js").Lineage} lineage
 * @returns {import("./scene.js").Scenes}
 */
export function overviewScenes({ tables, datasets }) {
    const withData = tables.filter((table) => table.carriesData);
    const links = datasetLinks(datasets);
    if (withData.length <= MOST_TABLES_SHOWN_WHOLE || !links.length) {
        return groupScenes(withData);
    }
    const mostLinked = [...new Set([...links.flatMap(({ up, down }) => [up, down]), ...datasets])];
    return {
        choices: mostLinked.length - 1 + MOST_TABLES_ON_A_CARD,
        draw(added) {
            // Once all datasets are drawn, the room goes to their tables.
            const listed = Math.max(0, 1 + added - mostLinked.length);
            const { cards, edges } = drawDatasets(mostLinked.slice(0, 1 + added), links, listed);
            const caption =
                `Drawn: ${countedPart(cards.length, datasets.length, "dataset")}, and ` +
                `${countedPart(edges.length, links.length, "link")} between datasets.`;
            return { cards, edges, caption };
        },
    };
}
