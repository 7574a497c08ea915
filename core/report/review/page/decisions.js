// The view that the page opens on: the verdict, and what a person must decide, worst first.
import { counted, figure, groupBy, html, visible } from "../../../../sdk/web/dom.js";
import { hasWords } from "../../../../sdk/web/finder.js";
import { longList } from "../../../../sdk/web/lists.js";
import { kept, linkTo } from "../../../../sdk/web/navigation.js";
import { gravity } from "./model.js";
import {
    emptyNote,
    findingLine,
    linkToAction,
    prose,
    remedyOf,
    severityBadge,
    typedWords,
} from "./parts.js";

/** @typedef {import("./model.js").Cause} Cause */
/** @typedef {import("./model.js").Review} Review */

const FIRST_WARNINGS = 8;

/** @param {Review} review */
function drawVerdict({ run: { verdict, failedGates }, causes }) {
    const open = causes.filter((cause) => gravity(cause.code)).length;
    const ready = verdict?.verified ? "Ready to run" : "No known obstacle, but not verified";
    const heading = !verdict
        ? "This run yields no project"
        : verdict.ready
          ? ready
          : "Not ready to run";
    const failed = failedGates.length || verdict?.ready === false;
    const tone = failed ? "bad" : verdict?.verified && !open ? "good" : "doubt";
    const reasons = [
        ...(verdict?.ready
            ? [verdict.sentence.replace(`${heading}: t`, "T")]
            : (verdict?.reasons ?? [])),
        ...failedGates.map((gate) => `A gate failed: ${gate}`),
    ];
    return html("section", { id: "verdict", class: tone }, [
        html("h1", { tabindex: -1 }, [heading]),
        html(
            "ul",
            {},
            reasons.map((reason) => html("li", {}, [visible(reason)])),
        ),
    ]);
}

/** @param {Review} review */
function drawTotals({ run, actions }) {
    const types = [...groupBy(actions, (action) => action.type)].flatMap(([type, some], index) => [
        index ? ", " : ": ",
        html("a", { href: linkTo({ view: "actions", type }) }, [`${figure(some.length)} ${type}`]),
    ]);
    const figures = run.figures.map(([label, value]) => `${label}: ${figure(value)}`).join(" · ");
    return html("p", { id: "totals" }, [
        `${figure(run.needyFiles)} of ${counted(run.files, "file")} ${run.needyFiles === 1 ? "needs" : "need"} attention. `,
        counted(actions.length, "action"),
        ...types,
        ".",
        ...(figures ? [html("br"), figures] : []),
    ]);
}

/**
 * @param {Cause} cause
 * @param {boolean} open
 */
function drawCause({ code, warnings }, open) {
    const files = new Set(warnings.map(({ place }) => place.replace(/:\d+$/, "")).filter(Boolean));
    const count = `${figure(warnings.length)}${files.size ? ` in ${counted(files.size, "file")}` : ""}`;
    /** @param {import("./model.js").Warning} warning */
    const draw = ({ action, offset, place, message }) =>
        findingLine(action && linkToAction(action, offset), place || "The whole run", message);
    const asTable = html("a", { href: linkTo({ view: "actions", code: code.name }) }, [
        "List its actions",
    ]);
    const details = html("details", { class: "cause", "data-code": code.name }, [
        html("summary", { class: "stop" }, [
            severityBadge(code),
            html("b", {}, [code.title]),
            html("small", {}, [code.name]),
            html("span", { class: "count" }, [count]),
        ]),
        html("p", {}, [
            ...prose(code.meaning),
            " ",
            ...(warnings.some((w) => w.action) ? [asTable] : []),
        ]),
        remedyOf(code),
        longList(code.name, warnings, draw, FIRST_WARNINGS),
    ]);
    details.open = kept(`cause ${code.name}`, () => details.open) ?? open;
    return details;
}

/**
 * @param {Cause} cause
 * @param {string[]} words
 */
function matchingPart({ code, warnings }, words) {
    const about = `${code.name} ${code.title}`;
    const matches = warnings.filter(({ place, message }) =>
        hasWords(`${about} ${place} ${message}`.toLowerCase(), words),
    );
    return { code, warnings: matches };
}

/** @param {Review} review */
export function decisionsView(review) {
    const words = typedWords();
    const causes = review.causes
        .map((cause) => matchingPart(cause, words))
        .filter((cause) => cause.warnings.length);
    const decisions = causes.filter((cause) => gravity(cause.code));
    const notes = causes.filter((cause) => !gravity(cause.code));
    // A few groups are shown open. Many are shown closed, so that all are on the first screen.
    const open = words.length > 0 || decisions.length <= 3;
    const nothing = words.length ? "No warning matches the search." : "Nothing needs a decision.";
    return [
        drawVerdict(review),
        drawTotals(review),
        html("h2", {}, ["To decide, worst first"]),
        ...(decisions.length
            ? decisions.map((cause) => drawCause(cause, open))
            : [emptyNote(nothing)]),
        ...(notes.length ? [html("h2", {}, ["Notes: what was done"])] : []),
        ...notes.map((cause) => drawCause(cause, words.length > 0)),
    ];
}
