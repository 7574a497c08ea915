// The scenes whose cards are whole tables: around one table, and of one dataset.
import { countedPart } from "../../../sdk/web/dom.js";
import { WAYS } from "./model.js";
import { busiestFirst, drawableTables, splitByDepth, tableCard } from "./scene.js";

/** @typedef {import("./model.js").Table} Table */
/** @typedef {import("./scene.js").Scenes} Scenes */

/**
 * @param {Table[]} wanted
 * @param {Map<Table, number>[]} [sides] what lies each way from the first, if that is in focus
 */
function drawTables(wanted, sides) {
    const cards = new Map([...drawableTables(wanted)].map((table) => [table, tableCard(table)]));
    /** @type {import("./scene.js").Edge[]} */
    const edges = [];
    for (const [table, to] of cards) {
        to.focus = sides && table === wanted[0];
        WAYS.forEach((way, index) => {
            // With a focus, what else reads an upstream table is beside the point.
            const matters = !sides || to.focus || sides[index].has(table);
            const left = table[way].filter((other) => other.carriesData && !cards.has(other));
            to.hidden[way] = matters ? left.length : 0;
        });
        for (const from of table.up.map((source) => cards.get(source))) {
            edges.push(...(from ? [{ from, to, style: "" }] : []));
        }
    }
    return { cards: [...cards.values()], edges, drawn: new Set(cards.keys()) };
}

/**
 * @param {Table} table
 * @param {Map<Table, number>[]} sides the whole trace each way
 * @param {import("./scene.js").Depths} depths
 * @returns {Scenes}
 */
export function tableScenes(table, sides, depths) {
    const { asked, optional } = splitByDepth(
        sides.map((side) => [...side]),
        depths,
    );
    return {
        choices: optional.length,
        draw(added) {
            const scene = drawTables([table, ...optional.slice(0, added), ...asked], sides);
            const [up, down] = sides.map((side) => {
                const drawn = [...scene.drawn].filter((other) => side.has(other));
                return countedPart(drawn.length, side.size, "table");
            });
            return { ...scene, caption: `Drawn upstream: ${up}. Downstream: ${down}.` };
        },
    };
}

/**
 * The busiest of some tables and, while there is room, their neighbours.
 * @param {Table[]} tables
 * @returns {Scenes}
 */
export function groupScenes(tables) {
    const own = busiestFirst(tables);
    const near = own.flatMap((table) => table.up.concat(table.down)).filter((t) => t.carriesData);
    const wanted = [...new Set(own.concat(near))];
    return {
        choices: wanted.length - 1,
        draw(added) {
            const scene = drawTables(wanted.slice(0, 1 + added));
            const count = scene.cards.length;
            const tablesDrawn = countedPart(count, own.length, "table");
            const neighbours = countedPart(
                count - own.length,
                wanted.length - own.length,
                "neighbour",
            );
            const caption =
                count < own.length
                    ? `Drawn: the busiest ${tablesDrawn}.`
                    : `Drawn: ${tablesDrawn}${wanted.length > own.length ? `, and ${neighbours}` : ""}.`;
            return { ...scene, caption };
        },
    };
}
