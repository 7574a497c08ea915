// Making elements. Text only ever enters the page as text nodes and attribute values.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, String(value));
    }
    children.forEach((child) => element.append(child));
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, children = []) {
    return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, children = []) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
    const element = document.getElementById(id);
    if (!(element instanceof type)) {
        throw new Error(`the page has no #${id}`);
    }
    return element;
}

/**
 * A name on one line. XML has no way to hold most control characters, so each gets a picture.
 * @param {string} name
 */
export function visible(name) {
    return name.replace(/[\p{Cc}\ufffe\uffff]/gu, (character) =>
        character < " " ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : "\ufffd",
    );
}

/**
 * "1 table", "2,000 tables".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The link to a view. All of a view's state is in its link, and links are kept, so the names of
 * these parameters do not change: dataset, table, type, column, up and down.
 * @param {Record<string, string>} parameters
 */
export function linkTo(parameters) {
    return `#${new URLSearchParams(parameters)}`;
}
