// The one list of all that a trial run would still touch in production.
import { button, counted, groupBy, html } from "../../../../sdk/web/dom.js";
import { hasWords } from "../../../../sdk/web/finder.js";
import { longList } from "../../../../sdk/web/lists.js";
import { saveCsv } from "../../../../sdk/web/saving.js";
import { badge, breakable, emptyNote, findingLine, linkToAction, typedWords } from "./parts.js";

/**
 * @typedef {object} Risk
 * @property {import("./model.js").Action} action
 * @property {string} object
 * @property {string} effect
 * @property {string} description
 * @property {number} offset
 * @property {string} place
 */

const FIRST_OBJECTS = 200;

/**
 * Changes come before reads.
 * @param {import("./model.js").Action[]} actions
 * @returns {Risk[]}
 */
export function trialRisks(actions) {
    const risks = actions.flatMap((action) =>
        action.risks.map(([object, onlyReads, description, offset, line]) => {
            const effect = onlyReads ? "reads" : "changes";
            const place = `${action.source?.path}:${line}`;
            return { action, object, effect, description, offset, place };
        }),
    );
    return risks.sort((a, b) => a.effect.localeCompare(b.effect));
}

/** @param {Risk[]} risks of one effect on one object */
function drawRiskGroup(risks) {
    const [{ object, effect }] = risks;
    const lines = risks.map(({ action, offset, place, description }) => {
        const disabled = action.disabled ? " (the action is disabled)" : "";
        return findingLine(linkToAction(action, offset), place, description + disabled);
    });
    const name = object
        ? breakable(object)
        : ["Exports, dynamic SQL and other effects with no table's name"];
    const heading = html("h2", {}, [
        badge(effect === "reads" ? "doubt" : "bad", effect),
        html("span", {}, name),
    ]);
    return html("section", { class: "risk" }, [heading, ...lines]);
}

/** @param {Risk[]} risks */
function saveRisks(risks) {
    const rows = risks.map((risk) => [risk.effect, risk.object, risk.place, risk.description]);
    saveCsv("trial.csv", [["effect", "object", "source", "description"], ...rows]);
}

/** @param {import("./model.js").Review} review */
export function trialView({ run, actions }) {
    const words = typedWords();
    const all = trialRisks(actions);
    const risks = all.filter(({ object, description, place }) =>
        hasWords(`${object} ${description} ${place}`.toLowerCase(), words),
    );
    const groups = [...groupBy(risks, ({ effect, object }) => `${effect} ${object}`).values()];
    const unseen = actions.filter((action) => action.disabled).length;
    const explanation =
        "A trial builds into datasets with a suffix. What is listed here does not move with it. " +
        "Reading a table that no action builds is safe, and is not listed." +
        (unseen
            ? ` ${counted(unseen, "disabled action")} will not run; enabling one may add to the list.`
            : "");
    const nothing = !run.trialChecked
        ? "This run did not check for that, so a trial may touch anything. Run with `--report-format html`."
        : all.length
          ? "Nothing matches the search."
          : "Nothing: no action changes production, or reads from there what the trial builds.";
    return [
        html("div", { class: "bar" }, [
            html("h1", { tabindex: -1 }, ["What a trial would still touch in production"]),
            button("Save CSV", () => saveRisks(risks), { id: "csv" }),
        ]),
        html("p", { id: "totals" }, [explanation]),
        groups.length
            ? longList("trial", groups, drawRiskGroup, FIRST_OBJECTS)
            : emptyNote(nothing),
    ];
}
