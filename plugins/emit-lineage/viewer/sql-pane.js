// The pane that shows a statement in its file, at the line that matters.
import { byId, html, visible } from "../../../sdk/web/dom.js";
import { foldedRows, lineCells, scrollToRow } from "../../../sdk/web/listing.js";
import { amendLink, linkParameters, restoreScroll } from "../../../sdk/web/navigation.js";
import { wordPattern } from "./spot.js";
import { linesOf, originOf, placeOf, sqlOf } from "./statements.js";

/** @typedef {import("./model.js").Statement} Statement */
/** @typedef {import("./statements.js").Offer} Offer */

const MOST_LINES_AROUND = 900;

const codePane = byId("code", HTMLDivElement);
const statementMenu = byId("statement", HTMLSelectElement);
/** @type {{statement: Statement, offer: Offer}[]} in the order of the menu */
let offered = [];

/**
 * The lines of the file from the start of the spot's expression to its name.
 * @param {Statement} statement
 * @param {Offer} offer
 */
function spotLines(statement, offer) {
    const sql = sqlOf(statement);
    const { start, at } = offer.findSpot(sql) ?? { start: 0, at: 0 };
    return [start, at].map(
        (offset) => statement.first + sql.slice(0, offset).split("\n").length - 1,
    );
}

/**
 * @param {import("./model.js").SqlFile} file
 * @param {number} index
 * @param {RegExp} words
 * @param {string} style
 */
function drawSqlLine(file, index, words, style) {
    const text = linesOf(file)[index];
    const marks = [...text.matchAll(words)].map((match) => ({
        start: match.index,
        end: match.index + match[0].length,
        style: "",
    }));
    const { path, line } = originOf(file, index);
    const entersFile = index > 0 && originOf(file, index - 1).path !== path;
    const heading = entersFile ? [html("small", { class: "origin" }, [visible(path)])] : [];
    return html("div", { class: `line ${style}` }, [...heading, ...lineCells(line, text, marks)]);
}

/** @param {boolean} open */
function setPaneOpen(open) {
    byId("sql", HTMLElement).hidden = byId("sql-splitter", HTMLElement).hidden = !open;
}

/**
 * @param {number} choice an index of `offered`
 * @returns {() => void} scrolls to the spot
 */
function showStatement(choice) {
    const { statement, offer } = offered[choice];
    const { file, first, last } = statement;
    const [start, at] = spotLines(statement, offer);
    const words = new RegExp(offer.words.map(wordPattern).join("|") || "(?!)", "gi");
    /** @type {(index: number) => boolean} */
    const isOwn = (index) => index >= first && index <= last;
    /** @type {(index: number) => string} */
    const styleOf = (index) =>
        index === at
            ? "spot at"
            : index >= start && index < at
              ? "spot"
              : isOwn(index)
                ? ""
                : "other";
    const listing = foldedRows(
        "sql",
        linesOf(file).length,
        (index) => drawSqlLine(file, index, words, styleOf(index)),
        (index) => isOwn(index) && Math.abs(index - at) < MOST_LINES_AROUND,
    );
    const { path, line } = originOf(file, at);
    const doubt = statement.complete ? "" : ", which was not fully understood";
    byId("place", HTMLElement).textContent = visible(`${offer.heading} ${path}:${line}${doubt}`);
    statementMenu.selectedIndex = choice;
    codePane.replaceChildren(listing);
    setPaneOpen(true);
    return () => {
        scrollToRow(codePane, listing.querySelector(".spot") ?? listing);
        listing.querySelector(".at")?.scrollIntoView({ block: "nearest" });
    };
}

/** @param {number} choice */
function chooseOffered(choice) {
    amendLink({ sql: placeOf(offered[choice].statement) });
    showStatement(choice)();
}

/** @param {Statement} statement one that is on offer */
export function openStatement(statement) {
    chooseOffered(offered.findIndex((each) => each.statement === statement));
}

/**
 * Fills the menu, and shows the statement that the link names, or else the first.
 * @param {Offer[]} offers
 * @param {boolean} opens false if the pane stays closed until a statement is named
 */
export function offerStatements(offers, opens = true) {
    const filled = offers.filter((offer) => offer.statements.length);
    offered = filled.flatMap((offer) =>
        offer.statements.map((statement) => ({ statement, offer })),
    );
    const groups = filled.map(({ heading, statements }) => {
        const options = statements.map((statement) =>
            html("option", {}, [visible(`${statement.label} · ${placeOf(statement)}`)]),
        );
        return html("optgroup", { label: `${heading} (${statements.length})` }, options);
    });
    statementMenu.replaceChildren(...groups);
    statementMenu.onchange = () => chooseOffered(statementMenu.selectedIndex);
    const named = linkParameters().get("sql");
    const choice = named ? offered.findIndex(({ statement }) => placeOf(statement) === named) : -1;
    setPaneOpen(false);
    if (offered.length && (opens || choice >= 0)) {
        const scrollToSpot = showStatement(Math.max(0, choice));
        if (!restoreScroll(codePane)) {
            scrollToSpot();
        }
    }
}

/** @param {HTMLButtonElement} widener */
export function widenWith(widener) {
    widener.onclick = () => {
        document.body.style.removeProperty("--side-width");
        document.body.style.removeProperty("--sql-height");
        widener.textContent = document.body.classList.toggle("wide-sql") ? "Narrow" : "Widen";
        codePane.querySelector(".at")?.scrollIntoView({ block: "center" });
    };
}
