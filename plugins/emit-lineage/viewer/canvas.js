// Lays a scene out with dagre, draws it as SVG, and lets the user move about in it.
import { byId, html, svg, visible } from "./dom.js";

/** @typedef {import("./scenes.js").Card} Card */
/** @typedef {import("./scenes.js").Scene} Scene */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box Its point is its centre. */

const HEAD_HEIGHT = 42;
const ROW_HEIGHT = 20;
const PADDING = 14;
const MARGIN = 56;
const RANK_GAP = 84;
const LONGEST_LABEL = 46;
const READABLE_SCALE = 0.6;

const canvas = byId("canvas", SVGSVGElement);
const ruler = html("canvas").getContext("2d");
const camera = { x: 0, y: 0, scale: 1 };
let drawing = { group: svg("g"), width: 0, height: 0 };

/** @param {string} text */
function label(text) {
    const characters = [...visible(text)];
    if (characters.length > LONGEST_LABEL) {
        characters.splice(LONGEST_LABEL / 2, characters.length - LONGEST_LABEL + 1, "…");
    }
    return characters.join("");
}

/**
 * @param {string} text
 * @param {string} font
 */
function widthOf(text, font) {
    if (!ruler) {
        return 8 * label(text).length;
    }
    ruler.font = `${font} system-ui, "Segoe UI", Helvetica, Arial, sans-serif`;
    return ruler.measureText(label(text)).width;
}

/** @param {Card} card */
function sizeOf(card) {
    const widths = card.rows.map((row) => widthOf(row.text, "600 12px"));
    widths.push(widthOf(card.title, "600 13px"), widthOf(card.subtitle, "11px"));
    return {
        width: Math.ceil(Math.max(...widths)) + 2 * PADDING,
        height: HEAD_HEIGHT + (card.rows.length && card.rows.length * ROW_HEIGHT + 6),
    };
}

/**
 * @param {Scene} scene
 * @param {number} ranksep the gap between two ranks
 */
function layOut(scene, ranksep) {
    const { graphlib, layout } = Reflect.get(globalThis, "dagre");
    const graph = new graphlib.Graph();
    // Names stay out of the library, which keeps its nodes in plain objects.
    const ids = new Map(scene.cards.map((card, index) => [card, `card${index}`]));
    graph.setGraph({
        rankdir: "LR",
        nodesep: 14,
        edgesep: 6,
        ranksep,
        marginx: MARGIN,
        marginy: MARGIN,
    });
    scene.cards.forEach((card) => graph.setNode(ids.get(card), sizeOf(card)));
    scene.edges.forEach(({ from, to }) => graph.setEdge(ids.get(from), ids.get(to), {}));
    if (scene.cards.length) {
        layout(graph);
    }
    return {
        width: Number(graph.graph().width ?? 1),
        height: Number(graph.graph().height ?? 1),
        /** @type {(card: Card) => Box} */
        boxOf: (card) => graph.node(ids.get(card)),
        /** @type {(from: Card, to: Card) => Point[]} */
        bendsOf: (from, to) => graph.edge(ids.get(from), ids.get(to)).points.slice(1, -1),
    };
}

/**
 * Where an edge meets a card.
 * @param {Box} box
 * @param {number} side -1 for the left, 1 for the right
 * @param {number} [row]
 */
function port(box, side, row) {
    const top = box.y - box.height / 2;
    const y = row === undefined ? box.y : top + HEAD_HEIGHT + (row + 0.5) * ROW_HEIGHT;
    return { x: box.x + (side * box.width) / 2, y };
}

/**
 * Runs level through each rank, beside its cards, and curves only in the gaps between ranks.
 * @param {import("./scenes.js").Edge} edge
 * @param {ReturnType<typeof layOut>} placed
 * @param {(x: number) => number} halfWidthAt of the rank at `x`; 0 between ranks
 */
function edgePath(edge, placed, halfWidthAt) {
    const [from, to] = [placed.boxOf(edge.from), placed.boxOf(edge.to)];
    const side = from.x < to.x ? 1 : -1;
    const [start, end] = [port(from, side, edge.fromRow), port(to, -side, edge.toRow)];
    const crossings = placed.bendsOf(edge.from, edge.to).filter((bend) => halfWidthAt(bend.x));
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
 * @param {Card} card
 * @param {Box} box
 */
function drawCard(card, { x, y, width, height }) {
    const head = svg("a", { href: card.link }, [
        svg("title", {}, [visible(`${card.title}\u00a0· ${card.subtitle}`)]),
        svg("rect", { class: "box", width, height, rx: 6 }),
        svg("rect", { class: "stripe", x: 4, y: 8, width: 3, height: HEAD_HEIGHT - 16, rx: 1.5 }),
        svg("text", { class: "title", x: PADDING, y: 18 }, [label(card.title)]),
        svg("text", { class: "subtitle", x: PADDING, y: 33 }, [label(card.subtitle)]),
    ]);
    const rows = card.rows.map((row, index) => {
        const top = HEAD_HEIGHT + index * ROW_HEIGHT;
        return svg("a", { href: row.link, class: `row ${row.style}` }, [
            svg("rect", { x: 2, y: top, width: width - 4, height: ROW_HEIGHT }),
            svg("text", { x: PADDING, y: top + 14 }, [label(row.text)]),
        ]);
    });
    const group = svg(
        "g",
        {
            class: `card ${card.style} ${card.focus ? "focus" : ""}`,
            transform: `translate(${x - width / 2},${y - height / 2})`,
        },
        [head, ...rows],
    );
    if (card.hidden?.up) {
        group.append(
            svg("text", { class: "more", x: -4, y: 12, "text-anchor": "end" }, [
                `+${card.hidden.up}`,
            ]),
        );
    }
    if (card.hidden?.down) {
        group.append(svg("text", { class: "more", x: width + 4, y: 12 }, [`+${card.hidden.down}`]));
    }
    return group;
}

function arrowHead() {
    const size = { markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse" };
    return svg("marker", { id: "arrow", refX: 7, refY: 3.5, orient: "auto", ...size }, [
        svg("path", { d: "M0,0L7,3.5L0,7z" }),
    ]);
}

function applyCamera() {
    drawing.group.setAttribute(
        "transform",
        `translate(${camera.x},${camera.y}) scale(${camera.scale})`,
    );
}

/**
 * Shows the whole drawing; or, if that would take less than `leastScale`, the part about `centre`.
 * @param {number} leastScale
 * @param {Point} centre
 */
export function fitDrawing(leastScale = 0, centre = { x: 0, y: 0 }) {
    const room = canvas.getBoundingClientRect();
    const whole = Math.min(1.15, room.width / drawing.width, room.height / drawing.height);
    camera.scale = Math.max(whole, leastScale);
    /** @type {(available: number, size: number, middle: number) => number} */
    const place = (available, size, middle) => {
        const spare = available - size * camera.scale;
        return spare >= 0
            ? spare / 2
            : Math.min(0, Math.max(spare, available / 2 - middle * camera.scale));
    };
    camera.x = place(room.width, drawing.width, centre.x);
    camera.y = place(room.height, drawing.height, centre.y);
    applyCamera();
}

/** @param {Scene} scene */
export function drawScene(scene) {
    const narrow = layOut(scene, RANK_GAP);
    // A tall drawing has width to spare, and edges that are less steep are easier to follow.
    const placed = narrow.width < narrow.height ? layOut(scene, 2.2 * RANK_GAP) : narrow;
    /** @type {Map<number, number>} */
    const halfWidths = new Map();
    /** @type {(x: number) => number} */
    const halfWidthAt = (x) => halfWidths.get(Math.round(x)) ?? 0;
    for (const { x, width } of scene.cards.map(placed.boxOf)) {
        halfWidths.set(Math.round(x), Math.max(halfWidthAt(x), width / 2));
    }
    const paths = scene.edges.map((edge) =>
        svg("path", { class: `edge ${edge.style}`, d: edgePath(edge, placed, halfWidthAt) }),
    );
    const cards = scene.cards.map((card) => {
        const group = drawCard(card, placed.boxOf(card));
        const own = paths.filter((_, index) =>
            [scene.edges[index].from, scene.edges[index].to].includes(card),
        );
        group.onpointerenter = () => own.forEach((path) => path.classList.add("lit"));
        group.onpointerleave = () => own.forEach((path) => path.classList.remove("lit"));
        return group;
    });
    drawing = {
        group: svg("g", {}, [...paths, ...cards]),
        width: placed.width,
        height: placed.height,
    };
    canvas.replaceChildren(svg("defs", {}, [arrowHead()]), drawing.group);
    fitDrawing(READABLE_SCALE, scene.cards[0] && placed.boxOf(scene.cards[0]));
}

/** Downloads all of the drawing as a file that stands alone. */
export function exportDrawing() {
    const { group, width, height } = drawing;
    const picture = svg(
        "svg",
        { class: "graph", width, height, viewBox: `0 0 ${width} ${height}` },
        [
            svg("style", {}, [byId("graph-style", HTMLStyleElement).textContent ?? ""]),
            svg("defs", {}, [arrowHead()]),
            ...[...group.children].map((child) => child.cloneNode(true)),
        ],
    );
    picture.querySelectorAll("a").forEach((anchor) => anchor.removeAttribute("href"));
    const text = new XMLSerializer().serializeToString(picture);
    const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
    html("a", { href, download: "lineage.svg" }).click();
}

/** Dragging moves the drawing, and the wheel zooms about the pointer. */
export function watchPointer() {
    let dragged = 0;
    canvas.onpointerdown = () => (dragged = 0);
    canvas.ondragstart = (event) => event.preventDefault();
    canvas.onpointermove = (event) => {
        if (event.buttons === 1) {
            dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
            camera.x += event.movementX;
            camera.y += event.movementY;
            applyCamera();
        }
    };
    canvas.onclick = (event) => {
        if (dragged > 5) {
            event.preventDefault(); // a drag that ends on a card is no click on it
        }
    };
    canvas.onwheel = (event) => {
        event.preventDefault();
        const scale = Math.min(3, Math.max(0.05, camera.scale * Math.exp(-event.deltaY / 500)));
        const room = canvas.getBoundingClientRect();
        const [x, y] = [event.clientX - room.left, event.clientY - room.top];
        camera.x = x - ((x - camera.x) * scale) / camera.scale;
        camera.y = y - ((y - camera.y) * scale) / camera.scale;
        camera.scale = scale;
        applyCamera();
    };
}
