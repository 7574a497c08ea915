// Turns a layout into SVG.
import { counted, figure, svg, visible } from "../../../sdk/web/dom.js";
import { LINE_HEIGHT, PADDING, widthOf } from "./measure.js";
import { WAYS } from "./model.js";

/** @typedef {import("./layout.js").Box} Box */
/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./scene.js").Card} Card */
/** @typedef {import("./scene.js").Edge} Edge */

const LOOP_REACH = 26;

/**
 * Where an edge meets a card.
 * @param {Box} box
 * @param {number} side -1 for the left, 1 for the right
 * @param {number} [row]
 */
function port(box, side, row) {
    const block = row === undefined ? { top: 0, height: box.height } : box.rows[row];
    const y = box.y - box.height / 2 + block.top + block.height / 2;
    return { x: box.x + (side * box.width) / 2, y };
}

/**
 * An edge within one table leaves the card on the right and comes back.
 * @param {Edge} edge
 * @param {Box} box
 */
function loopPath({ fromRow, toRow }, box) {
    const [start, end] = [port(box, 1, fromRow), port(box, 1, toRow)];
    const spread = fromRow === toRow ? 6 : 0;
    const [top, bottom, far] = [start.y - spread, end.y + spread, start.x + LOOP_REACH];
    return `M${start.x},${top}C${far},${top} ${far},${bottom} ${end.x + 7},${bottom}H${end.x}`;
}

/**
 * Runs level through each rank, beside its cards, and curves only in the gaps between ranks.
 * @param {Edge} edge
 * @param {Layout} layout
 * @param {(x: number) => number} halfWidthAt of the rank at `x`; 0 between ranks
 */
function edgePath(edge, layout, halfWidthAt) {
    const [from, to] = [layout.boxOf(edge.from), layout.boxOf(edge.to)];
    if (from === to) {
        return loopPath(edge, from);
    }
    const side = from.x < to.x ? 1 : -1;
    const [start, end] = [port(from, side, edge.fromRow), port(to, -side, edge.toRow)];
    const crossings = layout.bendsOf(edge.from, edge.to).filter((bend) => halfWidthAt(bend.x));
    const stops = [{ x: from.x, y: start.y }, ...crossings, { x: to.x, y: end.y }];
    const curves = stops.slice(1).map((next, index) => {
        const last = stops[index];
        const leave = last.x + side * halfWidthAt(last.x);
        const arrive = next.x - side * (halfWidthAt(next.x) + 8);
        const middle = (leave + arrive) / 2;
        return `H${leave}C${middle},${last.y} ${middle},${next.y} ${arrive},${next.y}`;
    });
    return `M${start.x},${start.y}${curves.join("")}H${end.x}`;
}

/**
 * @param {string} style
 * @param {import("./measure.js").TextBlock} block
 */
function drawText(style, { lines, top, height }) {
    const first = top + (height - lines.length * LINE_HEIGHT) / 2 + 12;
    const spans = lines.map((line, index) =>
        svg("tspan", { x: PADDING, y: first + index * LINE_HEIGHT }, [line]),
    );
    return svg("text", { class: style }, spans);
}

/**
 * The count of a card's neighbours on one side that are not drawn.
 * @param {number} count
 * @param {import("./model.js").Way} way
 * @param {number} cardWidth
 */
function drawHiddenCount(count, way, cardWidth) {
    const text = `+${figure(count)}`;
    const width = Math.ceil(widthOf(text, "12px")) + 8;
    const x = way === "up" ? 6 - width : cardWidth - 6;
    return svg("g", { class: `hidden-count ${way}` }, [
        svg("title", {}, [`${counted(count, `more ${way}stream neighbour`)}; the panel lists all`]),
        svg("rect", { x, y: -6, width, height: 16, rx: 8 }),
        svg("text", { class: "more", x: x + 4, y: 6 }, [text]),
    ]);
}

/**
 * @param {Card} card
 * @param {Box} box
 */
function drawCard(card, { x, y, width, height, title, subtitle, rows }) {
    const stripe = { x: 4, y: 7, width: 3, height: title.height + subtitle.height - 4, rx: 1.5 };
    const head = svg(
        "a",
        { href: card.link, "aria-label": visible(`${card.title}, ${card.subtitle}`) },
        [
            svg("rect", { class: "box", width, height, rx: 6 }),
            svg("rect", { class: "stripe", ...stripe }),
            drawText("title", title),
            drawText("subtitle", subtitle),
        ],
    );
    const body = card.rows.map(({ link, style }, index) =>
        svg(link ? "a" : "g", { class: `row ${style}`, ...(link && { href: link }) }, [
            svg("rect", { x: 2, y: rows[index].top, width: width - 4, height: rows[index].height }),
            drawText("name", rows[index]),
        ]),
    );
    const counts = WAYS.filter((way) => card.hidden[way]).map((way) =>
        drawHiddenCount(card.hidden[way], way, width),
    );
    const transform = `translate(${x - width / 2},${y - height / 2})`;
    const style = `card ${card.style} ${card.focus ? "focus" : ""}`;
    return svg("g", { class: style, transform }, [head, ...body, ...counts]);
}

export function arrowHead() {
    const size = { markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse" };
    return svg("marker", { id: "arrow", refX: 7, refY: 3.5, orient: "auto", ...size }, [
        svg("path", { d: "M0,0L7,3.5L0,7z" }),
    ]);
}

/**
 * @param {string} style
 * @param {string} path
 */
export function drawEdge(style, path) {
    return svg("path", { class: `edge ${style}`, d: path, "marker-end": "url(#arrow)" });
}

/** @param {Layout} layout */
export function drawLayout(layout) {
    const { cards, edges } = layout.scene;
    /** @type {Map<number, number>} */
    const halfWidths = new Map();
    /** @type {(x: number) => number} */
    const halfWidthAt = (x) => halfWidths.get(Math.round(x)) ?? 0;
    for (const { x, width } of cards.map(layout.boxOf)) {
        halfWidths.set(Math.round(x), Math.max(halfWidthAt(x), width / 2));
    }
    const paths = edges.map((edge) => drawEdge(edge.style, edgePath(edge, layout, halfWidthAt)));
    const groups = cards.map((card) => {
        const group = drawCard(card, layout.boxOf(card));
        /** @param {boolean} lit */
        const light = (lit) =>
            edges.forEach(({ from, to }, index) =>
                paths[index].classList.toggle("lit", lit && (from === card || to === card)),
            );
        group.onpointerenter = () => light(true);
        group.onpointerleave = () => light(false);
        return group;
    });
    return svg("g", {}, [...paths, ...groups]);
}
