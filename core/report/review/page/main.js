// Starts the review page, and shows the view that the link names. A link has the parameters view,
// q, action and at, and for the table of actions state, type, mode, schedule, code, sql and sort.
import { byId, figure, html, visible } from "../../../../sdk/web/dom.js";
import { focusOnSlash, onKey } from "../../../../sdk/web/finder.js";
import { scrollToRow } from "../../../../sdk/web/listing.js";
import {
    changedLink,
    copyLinkWith,
    linkParameters,
    linkTo,
    restoreScroll,
    watchLinks,
} from "../../../../sdk/web/navigation.js";
import { actionView } from "./action.js";
import { decisionsView } from "./decisions.js";
import { prepareFilters, showFilters } from "./filters.js";
import { gravity, loadReview } from "./model.js";
import { listedActions, tableView } from "./table.js";
import { trialRisks, trialView } from "./trial.js";

const review = loadReview(JSON.parse(byId("data", HTMLScriptElement).text));
const content = byId("content", HTMLElement);
const searchBox = byId("search", HTMLInputElement);

const decisions = review.causes
    .filter(({ code }) => gravity(code))
    .flatMap((cause) => cause.warnings);
const risks = trialRisks(review.actions);

/** @type {(found: {action?: import("./model.js").Action}[]) => import("./model.js").Action[]} */
const actionsOf = (found) => [...new Set(found.flatMap(({ action }) => action ?? []))];

// `listed` gives the actions that Previous and Next go through.
const VIEWS = [
    {
        name: "decide",
        label: "To decide",
        count: figure(decisions.length),
        draw: decisionsView,
        listed: () => actionsOf(decisions),
    },
    {
        name: "actions",
        label: "Actions",
        count: figure(review.actions.length),
        draw: tableView,
        listed: () => listedActions(review.actions),
    },
    {
        name: "trial",
        label: "Trial",
        count: review.run.trialChecked ? figure(risks.length) : "?",
        draw: trialView,
        listed: () => actionsOf(risks),
    },
];

/** @param {typeof VIEWS[number]} current */
function showViewTabs(current) {
    const tabs = VIEWS.map((view) => {
        const href = linkTo({ view: view.name, q: linkParameters().get("q") });
        const chosen = view === current ? { "aria-current": "page" } : undefined;
        return html("a", { id: `to-${view.name}`, href, ...chosen }, [
            view.label,
            html("small", {}, [view.count]),
        ]);
    });
    byId("views", HTMLElement).replaceChildren(...tabs);
}

function scrollToNamedRemark() {
    const offset = Number(linkParameters().get("at") ?? NaN);
    const remark = content.querySelector(`.remark[data-offset="${offset}"]`);
    if (remark && remark.getBoundingClientRect().bottom > content.getBoundingClientRect().bottom) {
        scrollToRow(content, remark);
    }
}

function showView() {
    const parameters = linkParameters();
    const view = VIEWS.find(({ name }) => name === parameters.get("view")) ?? VIEWS[0];
    const id = parameters.get("action");
    const action = review.actions.find((candidate) => candidate.id === id);
    const missing = html("p", { class: "caution" }, [visible(`${id} is not in this review.`)]);
    document.title = `${visible(action?.title ?? view.label)} · Review of ${visible(review.run.input)}`;
    showViewTabs(view);
    showFilters();
    byId("filters", HTMLElement).hidden = view.name !== "actions" || !!action;
    if (searchBox.value !== (parameters.get("q") ?? "")) {
        searchBox.value = parameters.get("q") ?? "";
    }
    content.replaceChildren(
        ...(id !== null && !action ? [missing] : []),
        ...(action ? actionView(action, view.listed()) : view.draw(review)),
    );
    if (!restoreScroll(content)) {
        scrollToNamedRemark();
    }
}

/**
 * Moves the focus among the rows of a list, or the warnings of an action.
 * @param {number} step
 */
function moveFocus(step) {
    const stops = [...content.querySelectorAll(".stop")].filter(
        (stop) => !stop.closest("details:not([open]) > .list"),
    );
    const index = stops.findIndex((stop) => stop === document.activeElement);
    const next = stops[index < 0 ? 0 : index + step];
    if (next instanceof HTMLElement) {
        next.focus();
    } else if (step > 0) {
        [...content.querySelectorAll(".rest:not([hidden]) button")]
            .at(-1)
            ?.dispatchEvent(new Event("click"));
    }
}

function watchKeys() {
    /** @type {(key: string, id: string) => void} */
    const followOn = (key, id) => onKey(key, () => document.getElementById(id)?.click());
    VIEWS.forEach(({ name }, index) => followOn(String(index + 1), `to-${name}`));
    followOn("n", "next");
    followOn("p", "previous");
    followOn("u", "leave");
    onKey("j", () => moveFocus(1));
    onKey("k", () => moveFocus(-1));
    focusOnSlash(searchBox);
    searchBox.onkeydown = (event) => {
        if (event.key === "Enter" || event.key === "ArrowDown") {
            event.preventDefault();
            moveFocus(1);
        }
    };
}

/** Typing narrows the list in place. From an action, it leads to the table. */
function search() {
    const link = changedLink({ q: searchBox.value || null });
    if (linkParameters().has("action")) {
        location.hash = linkTo({ view: "actions", q: searchBox.value });
    } else {
        location.replace(link);
    }
}

searchBox.oninput = search;
prepareFilters(review.actions);
copyLinkWith(byId("link", HTMLButtonElement));
watchKeys();
watchLinks(showView, () => content.querySelector("h1"));
