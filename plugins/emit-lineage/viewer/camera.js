// Shows a drawing, and lets the pointer and the keyboard move about in it.
import { byId, svg } from "../../../sdk/web/dom.js";
import { onKey } from "../../../sdk/web/finder.js";
import { kept } from "../../../sdk/web/navigation.js";
import { arrowHead, drawLayout } from "./drawing.js";
import { READABLE_SCALE, fittingScale } from "./layout.js";

/** @typedef {import("./layout.js").Point} Point */

const PAN_STEP = 80;
const ZOOM_STEP = 1.25;
const FOCUS_MARGIN = 24;

const canvas = byId("canvas", SVGSVGElement);
/** Until the user has `moved` it, the camera follows the size of the window. */
const camera = { x: 0, y: 0, scale: 1, moved: false };
let shown = { group: svg("g"), width: 1, height: 1, centre: { x: 0, y: 0 } };

export function canvasRoom() {
    return canvas.getBoundingClientRect();
}

/** @param {Partial<typeof camera>} change */
function moveCamera(change) {
    const { x, y, scale } = Object.assign(camera, { moved: true }, change);
    shown.group.setAttribute("transform", `translate(${x},${y}) scale(${scale})`);
}

/** @type {(x: number, y: number) => void} */
const pan = (x, y) => moveCamera({ x: camera.x + x, y: camera.y + y });

/**
 * @param {number} factor
 * @param {Point} fixed the point of the canvas that stays where it is
 */
function zoom(factor, fixed = { x: canvasRoom().width / 2, y: canvasRoom().height / 2 }) {
    const scale = Math.min(3, Math.max(0.02, camera.scale * factor));
    const ratio = scale / camera.scale;
    const [x, y] = [fixed.x - (fixed.x - camera.x) * ratio, fixed.y - (fixed.y - camera.y) * ratio];
    moveCamera({ x, y, scale });
}

/**
 * Shows the whole drawing; or, if that would take less than `leastScale`, the part about its centre.
 * @param {number} leastScale
 */
function frame(leastScale) {
    const room = canvasRoom();
    const scale = Math.max(fittingScale(shown, room), leastScale);
    /** @type {(available: number, size: number, middle: number) => number} */
    const place = (available, size, middle) => {
        const spare = available - size * scale;
        return spare >= 0
            ? spare / 2
            : Math.min(0, Math.max(spare, available / 2 - middle * scale));
    };
    const x = place(room.width, shown.width, shown.centre.x);
    const y = place(room.height, shown.height, shown.centre.y);
    moveCamera({ x, y, scale, moved: leastScale < READABLE_SCALE });
}

export function fitDrawing() {
    frame(0);
}

/** @param {import("./layout.js").Layout} layout */
export function showLayout(layout) {
    const [first] = layout.scene.cards;
    const centre = first ? layout.boxOf(first) : { x: 0, y: 0 };
    shown = { group: drawLayout(layout), width: layout.width, height: layout.height, centre };
    canvas.replaceChildren(svg("defs", {}, [arrowHead()]), shown.group);
    const left = kept("camera", () => ({ ...camera }));
    if (left?.moved) {
        moveCamera(left);
    } else {
        frame(READABLE_SCALE);
    }
}

/**
 * Pans as little as it takes to bring an element into view.
 * @param {Element} element
 */
function reveal(element) {
    const [room, box] = [canvasRoom(), element.getBoundingClientRect()];
    /** @type {(before: number, after: number) => number} */
    const shift = (before, after) =>
        before > 0 ? before + FOCUS_MARGIN : after < 0 ? Math.max(after - FOCUS_MARGIN, before) : 0;
    const x = shift(room.left - box.left, room.right - box.right);
    const y = shift(room.top - box.top, room.bottom - box.bottom);
    if (x || y) {
        pan(x, y);
    }
}

function watchPointer() {
    let dragged = 0;
    canvas.onpointerdown = () => (dragged = 0);
    canvas.ondragstart = (event) => event.preventDefault();
    canvas.onpointermove = (event) => {
        if (event.buttons === 1) {
            dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
            pan(event.movementX, event.movementY);
        }
    };
    canvas.onclick = (event) => {
        if (dragged > 5 && event.detail) {
            event.preventDefault(); // a drag that ends on a card is no click on it
        }
    };
    canvas.onwheel = (event) => {
        event.preventDefault();
        const { left, top } = canvasRoom();
        zoom(Math.exp(-event.deltaY / 500), { x: event.clientX - left, y: event.clientY - top });
    };
}

function watchKeyboard() {
    const arrows = new Map([
        ["ArrowLeft", [PAN_STEP, 0]],
        ["ArrowRight", [-PAN_STEP, 0]],
        ["ArrowUp", [0, PAN_STEP]],
        ["ArrowDown", [0, -PAN_STEP]],
    ]);
    canvas.onkeydown = (event) => {
        const step = arrows.get(event.key);
        if (step && !event.altKey && !event.metaKey) {
            event.preventDefault();
            pan(step[0], step[1]);
        }
    };
    // On the document, because Chromium gives an SVG element with this listener a tab stop.
    document.addEventListener("focusin", ({ target }) => {
        if (target instanceof SVGAElement && target.matches(":focus-visible")) {
            reveal(target);
        }
    });
    onKey("+", () => zoom(ZOOM_STEP));
    onKey("-", () => zoom(1 / ZOOM_STEP));
    onKey("0", fitDrawing);
}

export function watchCanvas() {
    watchPointer();
    watchKeyboard();
    const refit = () => camera.moved || frame(READABLE_SCALE);
    new ResizeObserver(refit).observe(canvas.parentElement ?? canvas);
}
