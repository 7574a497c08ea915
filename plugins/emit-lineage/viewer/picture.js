// Saves a drawing as an SVG file that stands alone, with its title, its counts and its key.
import { svg } from "../../../sdk/web/dom.js";
import { saveFile } from "../../../sdk/web/saving.js";
import { arrowHead, drawLayout } from "./drawing.js";
import { drawKey } from "./key.js";
import { widthOf, wrapped } from "./measure.js";

const BORDER = 24;
const LEAST_WIDTH = 640;
const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray"];
const FONT = ["font-family", "font-size", "font-weight", "font-style"];

/**
 * Many programs that read SVG know no CSS variables, and some no CSS at all. So the styles that the
 * browser worked out become plain attributes.
 * @param {SVGSVGElement} picture
 */
function fixStyles(picture) {
    document.body.append(picture);
    for (const element of picture.querySelectorAll("rect, path, text")) {
        const style = getComputedStyle(element);
        for (const name of element.tagName === "text" ? ["fill", ...FONT] : PAINT) {
            element.setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
        }
    }
    picture.remove();
}

/**
 * Links lead nowhere outside the page.
 * @param {SVGSVGElement} picture
 */
function dropLinks(picture) {
    for (const link of picture.querySelectorAll("a")) {
        link.replaceWith(svg("g", {}, [...link.childNodes]));
    }
}

/**
 * @param {string} title
 * @param {string[]} remarks
 * @param {number} room the width
 */
function drawHeading(title, remarks, room) {
    const group = svg("g");
    let height = 0;
    /** @type {(text: string, style: string, font: string, step: number) => void} */
    const add = (text, style, font, step) => {
        const fitting = Math.floor((0.9 * text.length * room) / Math.max(1, widthOf(text, font)));
        const spans = wrapped(text, Math.max(1, fitting)).map((line) =>
            svg("tspan", { x: 0, y: (height += step) }, [line]),
        );
        group.append(svg("text", { class: style }, spans));
    };
    add(title, "heading", "bold 16px", 20);
    remarks.forEach((remark) => add(remark, "remark", "12px", 18));
    return { group, height };
}

/**
 * @param {import("./layout.js").Layout} layout
 * @param {string} title
 * @param {string[]} remarks what is left out or unsure
 */
export function savePicture(layout, title, remarks) {
    const width = Math.ceil(Math.max(layout.width, LEAST_WIDTH));
    const heading = drawHeading(title, [layout.scene.caption, ...remarks], width - 2 * BORDER);
    const key = drawKey(layout.scene, width - 2 * BORDER);
    const keyTop = heading.height + BORDER;
    const top = keyTop + key.height + BORDER / 2;
    const height = Math.ceil(top + layout.height);
    /** @type {(x: number, y: number, part: SVGElement) => SVGElement} */
    const at = (x, y, part) => svg("g", { transform: `translate(${x},${y})` }, [part]);
    const size = { width, height, viewBox: `0 0 ${width} ${height}` };
    const picture = svg("svg", { class: "graph light", ...size }, [
        svg("title", {}, wrapped(title)),
        svg("defs", {}, [arrowHead()]),
        svg("rect", { class: "ground", width, height }),
        at(BORDER, BORDER / 2, heading.group),
        at(BORDER, keyTop, key.group),
        at((width - layout.width) / 2, top, drawLayout(layout)),
    ]);
    fixStyles(picture);
    dropLinks(picture);
    saveFile("lineage.svg", "image/svg+xml", new XMLSerializer().serializeToString(picture));
}
