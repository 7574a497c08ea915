// Chooses how much of a view to draw, and places its cards with dagre.
import { faceOf } from "./measure.js";
import { MOST_THAT_FIT } from "./scene.js";

/** @typedef {import("./scene.js").Card} Card */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & import("./measure.js").Face} Box Its point is its centre. */
/**
 * @typedef {object} Layout
 * @property {Scene} scene
 * @property {number} width
 * @property {number} height
 * @property {(card: Card) => Box} boxOf
 * @property {(from: Card, to: Card) => Point[]} bendsOf
 */

// The smallest text of a drawing is 12 px, so it is never shown below 9 px.
export const READABLE_SCALE = 0.75;
const MARGIN = { x: 30, y: 18 };
const NARROW_GAP = 44;
const WIDE_GAP = 170;
const ADDED_TO_A_FULL_DRAWING = 8;

/**
 * @param {Scene} scene
 * @param {number} ranksep the gap between two ranks
 * @returns {Layout}
 */
function layOut(scene, ranksep) {
    const { graphlib, layout } = Reflect.get(globalThis, "dagre");
    const graph = new graphlib.Graph();
    // Names stay out of the library, which keeps its nodes in plain objects.
    const ids = new Map(scene.cards.map((card, index) => [card, `card${index}`]));
    const gaps = { nodesep: 14, edgesep: 5, ranksep, marginx: MARGIN.x, marginy: MARGIN.y };
    graph.setGraph({ rankdir: "LR", ...gaps });
    scene.cards.forEach((card) => graph.setNode(ids.get(card), faceOf(card)));
    for (const { from, to } of scene.edges.filter((edge) => edge.from !== edge.to)) {
        graph.setEdge(ids.get(from), ids.get(to), {});
    }
    if (scene.cards.length) {
        layout(graph);
    }
    return {
        scene,
        width: Number(graph.graph().width ?? 1),
        height: Number(graph.graph().height ?? 1),
        boxOf: (card) => graph.node(ids.get(card)),
        bendsOf: (from, to) => graph.edge(ids.get(from), ids.get(to)).points.slice(1, -1),
    };
}

/**
 * The scale at which all of a drawing is in the room.
 * @param {Size} drawing
 * @param {Size} room
 */
export function fittingScale(drawing, room) {
    return Math.min(1.1, room.width / drawing.width, room.height / drawing.height);
}

/**
 * Spends spare width on the gaps between ranks: edges that are less steep are easier to follow.
 * @param {Layout} narrow
 * @param {Size} room
 */
function widened(narrow, room) {
    const ranks = new Set(narrow.scene.cards.map((card) => Math.round(narrow.boxOf(card).x))).size;
    const spare = room.width / fittingScale(narrow, room) - narrow.width;
    const gap = Math.min(WIDE_GAP, NARROW_GAP + Math.floor(spare / ranks));
    return layOut(narrow.scene, gap);
}

/**
 * The largest scene that fits the room at a readable size. If a depth asks for more than fits, the
 * user will move about in it anyway.
 * @param {import("./scene.js").Scenes} scenes
 * @param {Size} room
 */
export function layOutBest({ choices, draw }, room) {
    /** @type {(added: number) => Layout | undefined} */
    const fitting = (added) => {
        const scene = draw(added);
        const layout = scene.cards.length <= MOST_THAT_FIT ? layOut(scene, NARROW_GAP) : undefined;
        return layout && fittingScale(layout, room) >= READABLE_SCALE ? layout : undefined;
    };
    let best = fitting(0);
    if (!best) {
        return layOut(draw(ADDED_TO_A_FULL_DRAWING), WIDE_GAP);
    }
    for (let low = 0, high = Math.min(choices, MOST_THAT_FIT); low < high;) {
        const middle = Math.ceil((low + high) / 2);
        const layout = fitting(middle);
        [low, high] = layout ? [middle, high] : [low, middle - 1];
        best = layout ?? best;
    }
    return widened(best, room);
}
