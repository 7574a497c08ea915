// Lists that stay quick at any length, and never stop short without saying so.
import { button, figure, html, visible } from "./dom.js";
import { amendLink, kept, linkParameters } from "./navigation.js";

const MOST_ADDED = 500;

/**
 * A link with a name and a remark. `style` gives it a colour.
 * @param {string} link
 * @param {string} style
 * @param {string} name
 * @param {string} remark
 */
export function entry(link, style, name, remark) {
    return html("a", { href: link, class: `entry ${style}` }, [
        html("span", {}, [visible(name)]),
        html("small", {}, [visible(remark)]),
    ]);
}

/**
 * Draws the first items into `holder`, and returns a line that counts the rest and offers them.
 * @template T
 * @param {string} name unique in the view
 * @param {Element} holder
 * @param {T[]} items
 * @param {(item: T) => Node} draw
 * @param {number} first how many are drawn at first
 */
export function fillList(name, holder, items, draw, first) {
    let shown = 0;
    const count = html("span");
    const more = button("", () => showUpTo(shown + MOST_ADDED));
    const rest = html("p", { class: "rest" }, [count, more]);
    /** @param {number} end */
    function showUpTo(end) {
        items.slice(shown, end).forEach((item) => holder.append(draw(item)));
        shown = Math.min(end, items.length);
        count.textContent = `${figure(shown)} of ${figure(items.length)} are listed.`;
        more.textContent =
            items.length - shown > MOST_ADDED ? `Show ${MOST_ADDED} more` : "Show all";
        rest.hidden = shown === items.length;
    }
    showUpTo(kept(`list ${name}`, () => shown) ?? first);
    return rest;
}

/**
 * @template T
 * @param {string} name unique in the view
 * @param {T[]} items
 * @param {(item: T) => Node} draw
 * @param {number} first how many are drawn at first
 */
export function longList(name, items, draw, first = MOST_ADDED) {
    const holder = html("div");
    return html("div", { class: "list" }, [holder, fillList(name, holder, items, draw, first)]);
}

/**
 * @typedef {object} Tab
 * @property {string} name in links
 * @property {string} label
 * @property {string} count
 * @property {() => Node[]} draw
 */

/**
 * Fills `bar` with a button for each tab, and `body` with the tab that the link names.
 * @param {HTMLElement} bar
 * @param {HTMLElement} body
 * @param {Tab[]} tabs
 * @param {string} usual the tab to show if the link names none
 */
export function showTabs(bar, body, tabs, usual) {
    /** @param {Tab} chosen */
    const choose = (chosen) => {
        buttons.forEach((each, index) =>
            each.setAttribute("aria-pressed", String(tabs[index] === chosen)),
        );
        body.replaceChildren(...chosen.draw());
    };
    const buttons = tabs.map((tab) => {
        const chooser = button(tab.label, () => {
            amendLink({ list: tab.name });
            choose(tab);
            body.scrollTop = 0;
        });
        chooser.dataset.tab = tab.name;
        chooser.append(html("small", {}, [tab.count]));
        return chooser;
    });
    bar.replaceChildren(...buttons);
    /** @type {(name: string | null) => Tab | undefined} */
    const named = (name) => tabs.find((tab) => tab.name === name);
    choose(named(linkParameters().get("list")) ?? named(usual) ?? tabs[0]);
}
