// The view of one action: what it writes, why it waits, and its source beside its output.
import { figure, html, visible } from "../../../../sdk/web/dom.js";
import { longList } from "../../../../sdk/web/lists.js";
import { changedLink } from "../../../../sdk/web/navigation.js";
import { drawComparisons } from "./comparison.js";
import { breakable, linkToAction } from "./parts.js";
import { stateBadges } from "./table.js";

/** @typedef {import("./model.js").Action} Action */

const FIRST_LINKS = 3;

/**
 * A reason is worded for the action that waits, to which this one is "that action".
 * @param {string} reason
 */
function explainWaiting(reason) {
    return ` waits because ${reason.replaceAll("that action", "this action")}`;
}

/**
 * @param {string} id
 * @param {string} heading
 * @param {import("./model.js").Link[]} links
 * @param {(reason: string) => string} explain
 */
function drawLinks(id, heading, links, explain) {
    /** @param {import("./model.js").Link} link */
    const draw = ({ action, reason }) =>
        html("p", {}, [
            html("a", { href: linkToAction(action) }, breakable(action.title)),
            visible(explain(reason)),
        ]);
    const count = html("small", {}, [links.length ? figure(links.length) : "nothing"]);
    return html("div", { id }, [
        html("h2", {}, [`${heading} `, count]),
        longList(id, links, draw, links.length === FIRST_LINKS + 1 ? links.length : FIRST_LINKS),
    ]);
}

/**
 * @param {Action} action
 * @param {Action[]} listed the actions that Previous and Next go through
 */
function drawSteps(action, listed) {
    const index = listed.indexOf(action);
    /** @type {(id: string, label: string, other?: Action) => Node[]} */
    const step = (id, label, other) =>
        other && index >= 0
            ? [html("a", { id, class: "step", href: linkToAction(other) }, [label])]
            : [];
    return html("p", { class: "steps" }, [
        index < 0 ? "" : `${figure(index + 1)} of ${figure(listed.length)}`,
        ...step("previous", "Previous (p)", listed[index - 1]),
        ...step("next", "Next (n)", listed[index + 1]),
        html("a", { id: "leave", class: "step", href: changedLink({ action: null, at: null }) }, [
            "List (u)",
        ]),
    ]);
}

/** @param {Action} action */
function drawFacts({ label, type, writes, schedule }) {
    const distinct = new Set(
        writes.map(([target, mode]) => (mode ? `${mode}: ${target}` : target)),
    );
    const facts = [
        label ? `${label} → ${type}` : type,
        ...distinct,
        schedule && `schedule: ${schedule}`,
    ];
    return html("p", { id: "facts" }, [visible(facts.filter(Boolean).join(" · "))]);
}

/**
 * @param {Action} action
 * @param {Action[]} listed
 */
export function actionView(action, listed) {
    return [
        html("div", { class: "bar" }, [
            html("h1", { tabindex: -1 }, breakable(action.title)),
            ...stateBadges(action),
            drawSteps(action, listed),
        ]),
        drawFacts(action),
        html("section", { id: "edges" }, [
            drawLinks("waits", "It waits for", action.waitsFor, (why) => `, because ${why}`),
            drawLinks("awaited", "Waiting for it", action.awaitedBy, explainWaiting),
        ]),
        ...drawComparisons(action),
    ];
}
