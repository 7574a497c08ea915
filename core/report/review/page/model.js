// The run as linked objects, from the JSON that html.c and actions.c write. Offsets count bytes.
import { groupBy } from "../../../../sdk/web/dom.js";

/**
 * @typedef {object} Run
 * @property {string} input
 * @property {{ready: boolean, verified: boolean, sentence: string, reasons: string[]} | null} verdict
 * @property {string[]} failedGates
 * @property {number} files
 * @property {number} needyFiles
 * @property {[label: string, value: number][]} figures
 * @property {boolean} trialChecked
 */
/**
 * @typedef {object} Code
 * @property {string} name
 * @property {string} severity
 * @property {boolean} blocks while it stands, the project is not ready to run
 * @property {string} title
 * @property {string} meaning
 * @property {string} remedy
 * @property {string} option
 */
/**
 * @typedef {{path: string, variant: string, line: number, text: number, start: number,
 *   end: number}} SourceRow A part of one of the texts.
 */
/** @typedef {{path: string, place: string, text: string, start: number, end: number}} Part */
/**
 * @typedef {object} ActionRow
 * @property {string} name
 * @property {string} type
 * @property {string} label what it was in the source
 * @property {boolean} disabled
 * @property {SourceRow} [source]
 * @property {SourceRow[]} absorbed other statements whose work it does, such as its table's DDL
 * @property {string} outputPath
 * @property {string} [output]
 * @property {[sourceStart: number, sourceEnd: number, outputStart: number, outputEnd: number,
 *   kind: number][]} stretches
 * @property {[target: string, mode: string][]} writes
 * @property {string} schedule
 * @property {[action: number, reason: string][]} needs
 * @property {[object: string, onlyReads: boolean, description: string, offset: number,
 *   line: number][]} risks
 */
/**
 * @typedef {object} Rows
 * @property {Run} run
 * @property {Code[]} codes
 * @property {[code: string, message: string, path: string, line: number, isRepeat: boolean,
 *   action: number, part: number, offset: number][]} warnings A repeat is for another task of one
 *   file.
 * @property {string[]} texts
 * @property {ActionRow[]} actions
 */
/**
 * @typedef {object} Warning
 * @property {Code} code
 * @property {string} message
 * @property {string} place "sales.sql:3", or "" for the whole run
 * @property {Action | undefined} action
 * @property {number} part of the action
 * @property {number} offset in that part's text
 */
/** @typedef {{action: Action, reason: string}} Link */
/**
 * @typedef {object} Derived
 * @property {string} id in links
 * @property {string} title
 * @property {string} place where its source starts
 * @property {Part[]} parts its own source, and then those that it absorbed
 * @property {string[]} targets
 * @property {string[]} modes
 * @property {Warning[]} warnings
 * @property {Link[]} waitsFor
 * @property {Link[]} awaitedBy
 */
/** @typedef {ActionRow & Derived} Action */
/** @typedef {{code: Code, warnings: Warning[]}} Cause */
/** @typedef {{run: Run, actions: Action[], causes: Cause[]}} Review Causes come worst first. */

const SEVERITIES = ["note", "warning", "error"];

/**
 * Zero for a note, and more for worse.
 * @param {Code} code
 */
export function gravity({ severity, blocks }) {
    return 2 * SEVERITIES.indexOf(severity) + (blocks ? 1 : 0);
}

/** @param {Action} action */
export function decisionsOf(action) {
    return action.warnings.filter((warning) => gravity(warning.code));
}

/**
 * @param {SourceRow | undefined} source
 * @param {string[]} texts
 * @returns {Part}
 */
function loadPart(source, texts) {
    if (!source) {
        return { path: "", place: "", text: "", start: 0, end: 0 };
    }
    const place = `${source.path}:${source.line}${source.variant && ` (${source.variant})`}`;
    return { ...source, place, text: texts[source.text] };
}

/**
 * @param {ActionRow} row
 * @param {string[]} texts
 * @returns {Action}
 */
function loadAction(row, texts) {
    const parts = [row.source, ...row.absorbed].map((source) => loadPart(source, texts));
    const { place } = parts[0];
    return {
        ...row,
        id: row.outputPath || place || row.name,
        title: row.name || row.outputPath || place,
        place,
        parts,
        targets: [...new Set(row.writes.map(([target]) => target))],
        modes: [...new Set(row.writes.map(([, mode]) => mode))].filter(Boolean),
        warnings: [],
        waitsFor: [],
        awaitedBy: [],
    };
}

/**
 * Two statements on one line have one place, and with no output that is all that names them.
 * @param {Action[]} actions
 */
function makeIdsUnique(actions) {
    for (const namesakes of groupBy(actions, (action) => action.id).values()) {
        namesakes.slice(1).forEach((action, index) => (action.id += `#${index + 2}`));
    }
}

/**
 * @param {Rows} rows
 * @param {Action[]} actions
 */
function loadCauses(rows, actions) {
    /** @type {Cause[]} */
    const causes = rows.codes.map((code) => ({ code, warnings: [] }));
    const byName = new Map(causes.map((cause) => [cause.code.name, cause]));
    for (const [name, message, path, line, isRepeat, number, part, offset] of rows.warnings) {
        const cause = byName.get(name);
        if (cause) {
            const place = line ? `${path}:${line}` : path;
            const warning = {
                code: cause.code,
                message,
                place,
                action: actions[number],
                part,
                offset,
            };
            warning.action?.warnings.push(warning);
            cause.warnings.push(...(isRepeat ? [] : [warning]));
        }
    }
    return causes
        .filter((cause) => cause.warnings.length)
        .sort((left, right) => gravity(right.code) - gravity(left.code));
}

/**
 * @param {Rows} rows
 * @returns {Review}
 */
export function loadReview(rows) {
    const actions = rows.actions.map((row) => loadAction(row, rows.texts));
    makeIdsUnique(actions);
    for (const action of actions) {
        for (const [number, reason] of action.needs) {
            action.waitsFor.push({ action: actions[number], reason });
            actions[number].awaitedBy.push({ action, reason });
        }
    }
    return { run: rows.run, actions, causes: loadCauses(rows, actions) };
}
