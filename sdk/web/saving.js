// Files that a page offers for download.
import { html } from "./dom.js";

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
export function saveFile(name, type, text) {
    const href = URL.createObjectURL(new Blob([text], { type }));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A spreadsheet would run a cell such as =HYPERLINK(...), so an apostrophe keeps that one text.
 * @param {string | number} value
 */
function csvCell(value) {
    const text = String(value).replace(/^[=+\-@\t\r]/, "'$&");
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * @param {string} name
 * @param {(string | number)[][]} rows
 */
export function saveCsv(name, rows) {
    saveFile(name, "text/csv", rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join(""));
}
