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
 * "2,000".
 * @param {number} count
 */
export function figure(count) {
    return count.toLocaleString("en");
}

/**
 * "1 table", "2,000 tables".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * "37 of 213 columns", or "213 columns" if that is all of them.
 * @param {number} part
 * @param {number} whole
 * @param {string} noun
 */
export function countedPart(part, whole, noun) {
    return `${part < whole ? `${figure(part)} of ` : ""}${counted(whole, noun)}`;
}

/**
 * @param {string} label
 * @param {() => void} act
 * @param {Attributes} attributes
 */
export function button(label, act, attributes = {}) {
    const element = html("button", { type: "button", ...attributes }, [label]);
    element.onclick = act;
    return element;
}

/**
 * The items that share each key, in the order in which the keys first appear.
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K} keyOf
 */
export function groupBy(items, keyOf) {
    /** @type {Map<K, T[]>} */
    const groups = new Map();
    for (const item of items) {
        const group = groups.get(keyOf(item)) ?? [];
        groups.set(keyOf(item), group);
        group.push(item);
    }
    return groups;
}
