// Small pieces that several views show.
import { html, visible } from "../../../../sdk/web/dom.js";
import { searchWords } from "../../../../sdk/web/finder.js";
import { changedLink, linkParameters } from "../../../../sdk/web/navigation.js";

/** @typedef {import("./model.js").Code} Code */

export function typedWords() {
    return searchWords(linkParameters().get("q") ?? "");
}

/**
 * The link keeps the search and the filters, so that Next and Back stay within them.
 * @param {import("./model.js").Action} action
 * @param {number} [offset] of the place in its file to open at
 */
export function linkToAction(action, offset) {
    return changedLink({ action: action.id, at: offset === undefined ? null : String(offset) });
}

/** @param {Code} code */
export function toneOf({ severity, blocks }) {
    return blocks ? "bad" : severity === "note" ? "plain" : "doubt";
}

/**
 * @param {string} tone
 * @param {string} text
 */
export function badge(tone, text) {
    return html("span", { class: `badge ${tone}` }, [text]);
}

/** @param {Code} code */
export function severityBadge(code) {
    return badge(toneOf(code), code.blocks && code.severity !== "error" ? "blocks" : code.severity);
}

/**
 * A sentence of ours, in which backticks stand around code.
 * @param {string} text
 */
export function prose(text) {
    return text.split("`").map((part, index) => (index % 2 ? html("code", {}, [part]) : part));
}

/** @param {Code} code */
export function remedyOf({ remedy, option }) {
    const help = option && !remedy.includes(option.split(" ")[0]) ? ` See \`${option}\`.` : "";
    return html("p", { class: "remedy" }, [
        html("b", {}, ["What to do. "]),
        ...prose(remedy + help),
    ]);
}

/**
 * A name or a path that may wrap after each of its parts.
 * @param {string} name
 */
export function breakable(name) {
    return visible(name)
        .split(name.includes("/") ? /(?<=\/)/ : /(?<=\.)/)
        .flatMap((part) => [part, html("wbr")]);
}

/**
 * One line of a list of findings: where, and what.
 * @param {string | undefined} href
 * @param {string} place
 * @param {string} message
 */
export function findingLine(href, place, message) {
    const parts = [html("span", {}, breakable(place)), html("span", {}, [visible(message)])];
    return href
        ? html("a", { class: "finding stop", href }, parts)
        : html("div", { class: "finding" }, parts);
}

/** @param {string} text */
export function emptyNote(text) {
    return html("p", { class: "empty" }, prose(text));
}
