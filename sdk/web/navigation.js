// Links and history. A link names a view, and the page draws each view afresh. What a link does not
// hold, such as the zoom or how far a list is scrolled, is kept for Back and Forward.

/** @type {Map<string, Map<string, unknown>>} what was kept of each entry of the history */
const keptByEntry = new Map();
/** @type {Map<string, () => unknown>} how to read what the view on screen wants kept */
const keptReaders = new Map();
let currentEntry = "";

export function linkParameters() {
    return new URLSearchParams(location.hash.slice(1));
}

/**
 * The link to a view. People keep links, so the names of parameters never change.
 * @param {Record<string, string | null | undefined>} parameters those with no value are left out
 */
export function linkTo(parameters) {
    const link = new URLSearchParams();
    for (const [name, value] of Object.entries(parameters)) {
        if (typeof value === "string") {
            link.set(name, value);
        }
    }
    return `#${link}`;
}

/**
 * The link to the view on screen, with some parameters changed.
 * @param {Record<string, string | null>} changes
 */
export function changedLink(changes) {
    return linkTo({ ...Object.fromEntries(linkParameters()), ...changes });
}

/**
 * Notes a change in the link, with no new entry in the history and no new drawing.
 * @param {Record<string, string | null>} changes
 */
export function amendLink(changes) {
    history.replaceState(history.state, "", changedLink(changes));
}

/**
 * Has `read` called when the user leaves this view. If they are coming back to it, returns what
 * `read` gave then.
 * @template T
 * @param {string} name
 * @param {() => T} read
 */
export function kept(name, read) {
    keptReaders.set(name, read);
    return /** @type {T | undefined} */ (keptByEntry.get(currentEntry)?.get(name));
}

/**
 * Scrolls an element that has just been filled to where the user left it. False on a first visit.
 * @param {Element} element
 */
export function restoreScroll(element) {
    const place = kept(`scroll ${element.id}`, () => [element.scrollLeft, element.scrollTop]);
    element.scrollTo(place?.[0] ?? 0, place?.[1] ?? 0);
    return place !== undefined;
}

/**
 * Drawing a view removes the link that had the keyboard's focus. The focus then goes to the link by
 * which the user once left this view, or else to `start`.
 * @param {() => HTMLElement | null} start
 */
function restoreFocus(start) {
    const links = () => [...document.querySelectorAll("a")];
    const index = kept("focus", () => links().findIndex((link) => link === document.activeElement));
    if (document.activeElement === document.body) {
        (links()[index ?? -1] ?? start())?.focus({ preventScroll: true });
    }
}

/**
 * Calls `show` now, and whenever the link changes.
 * @param {() => void} show
 * @param {() => HTMLElement | null} start where the keyboard starts in a new view
 */
export function watchLinks(show, start) {
    const enter = () => {
        const values = [...keptReaders].map(
            ([name, read]) => /** @type {const} */ ([name, read()]),
        );
        keptByEntry.set(currentEntry, new Map(values));
        keptReaders.clear();
        currentEntry = history.state ?? `${performance.timeOrigin} ${keptByEntry.size}`;
        history.replaceState(currentEntry, "");
        show();
        restoreFocus(start);
    };
    window.onpopstate = enter;
    // The first click of a double click has drawn another view, with another link in that place.
    document.addEventListener("click", (event) => {
        if (event.detail > 1 && event.target instanceof Element && event.target.closest("a")) {
            event.preventDefault();
        }
    });
    enter();
}

/**
 * Makes a button copy the link to the view on screen.
 * @param {HTMLButtonElement} copier
 */
export function copyLinkWith(copier) {
    const label = copier.textContent;
    copier.onclick = async () => {
        try {
            await navigator.clipboard.writeText(location.href);
            copier.textContent = "Copied";
        } catch {
            copier.textContent = "Copy it from the address bar";
        }
        setTimeout(() => (copier.textContent = label), 2000);
    };
}
