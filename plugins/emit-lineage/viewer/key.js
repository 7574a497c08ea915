// The key to a drawing. It explains what that drawing has, and nothing else.
import { svg } from "../../../sdk/web/dom.js";
import { drawEdge } from "./drawing.js";
import { widthOf } from "./measure.js";

const KEY_ROW_HEIGHT = 18;

const CARD_MEANINGS = new Map([
    ["source", "source"],
    ["dataset", "dataset"],
    ["table", "table"],
    ["view", "view"],
    ["function", "function"],
    ["procedure", "procedure"],
    ["model", "model"],
    ["storage", "storage path"],
]);
const EDGE_MEANINGS = new Map([
    ["", "feeds"],
    ["heavy", "feeds, through many tables"],
    ["direct", "gives the value"],
    ["indirect", "condition: picks the value"],
    ["filter", "filter: picks a table's rows"],
    ["unknown", "unsure"],
]);

/**
 * @param {import("./scene.js").Scene} scene
 * @returns {{sample: SVGElement, width: number, meaning: string}[]}
 */
function keyItems({ cards, edges }) {
    const cardItems = [...CARD_MEANINGS]
        .filter(([style]) => cards.some((card) => card.style === style))
        .map(([style, meaning]) => {
            const sample = svg("rect", {
                class: `stripe ${style}`,
                y: 4,
                width: 9,
                height: 9,
                rx: 2,
            });
            return { sample, width: 9, meaning };
        });
    const edgeItems = [...EDGE_MEANINGS]
        .filter(([style]) => edges.some((edge) => edge.style === style))
        .map(([style, meaning]) => ({ sample: drawEdge(style, "M0,9H28"), width: 28, meaning }));
    const count = svg("text", { class: "more", y: 13 }, ["+n"]);
    const hasCounts = cards.some(({ hidden }) => hidden.up || hidden.down);
    const countItem = {
        sample: count,
        width: widthOf("+n", "12px"),
        meaning: "neighbours not drawn",
    };
    return [...cardItems, ...edgeItems, ...(hasCounts ? [countItem] : [])];
}

/**
 * @param {import("./scene.js").Scene} scene
 * @param {number} room its width
 */
export function drawKey(scene, room) {
    const group = svg("g", { class: "key" });
    let [x, y] = [0, 0];
    for (const { sample, width, meaning } of keyItems(scene)) {
        const length = width + 5 + widthOf(meaning, "12px");
        if (x && x + length > room) {
            [x, y] = [0, y + KEY_ROW_HEIGHT];
        }
        const text = svg("text", { class: "meaning", x: width + 5, y: 13 }, [meaning]);
        group.append(svg("g", { transform: `translate(${x},${y})` }, [sample, text]));
        x += Math.ceil(length) + 14;
    }
    return { group, height: y + KEY_ROW_HEIGHT };
}
