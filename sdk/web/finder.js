// What every search box shares: its key, and how typed or pasted words are read.

/**
 * The words of a query, in lower case. A name may be pasted as SQL or the console has it:
 * `acme`.`shop.orders`; and acme:shop.orders both give acme.shop.orders.
 * @param {string} query
 */
export function searchWords(query) {
    return query
        .toLowerCase()
        .replace(/[`'"]/g, "")
        .split(/[\s,;]+/)
        .map((word) => word.replace(/:(?=[^.:/]+\.[^.:]+$)/, "."))
        .filter(Boolean);
}

/**
 * @param {string} text in lower case
 * @param {string[]} words
 */
export function hasWords(text, words) {
    return words.every((word) => text.includes(word));
}

/**
 * Makes a key do something, unless the user is typing or it is part of a browser's shortcut.
 * @param {string} key
 * @param {() => void} act
 */
export function onKey(key, act) {
    document.addEventListener("keydown", (event) => {
        const typing = event.target instanceof Element && event.target.matches("input, select");
        if (event.key === key && !typing && !event.ctrlKey && !event.metaKey && !event.altKey) {
            event.preventDefault();
            act();
        }
    });
}

/** @param {HTMLInputElement} input */
export function focusOnSlash(input) {
    onKey("/", () => {
        input.focus();
        input.select();
    });
}
