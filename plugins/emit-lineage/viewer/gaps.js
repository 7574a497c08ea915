// Says, in sentences, what the lineage or one trace may lack.
import { counted, figure, html, visible } from "../../../sdk/web/dom.js";

/** @typedef {{missing: string[], unsure: string[]}} Gaps Why a trace may be too short, or too long. */

/**
 * What any trace may lack.
 * @param {import("./model.js").Lineage} lineage
 */
export function lineageGaps({ failed, doubtful, selection }) {
    return [
        failed.length ? `${counted(failed.length, "file")} could not be read` : "",
        doubtful.length ? `${counted(doubtful.length, "statement")} not fully understood` : "",
        selection ? `only what --select ${selection} picks is here` : "",
    ].filter(Boolean);
}

/**
 * @param {import("./model.js").Table[]} tables of a trace, with its start
 * @param {import("./model.js").Way} way
 * @returns {Gaps}
 */
export function tableTraceGaps(tables, way) {
    const next = tables.flatMap((table) => (way === "up" ? table.writers : table.readers));
    const count = new Set(next.filter((statement) => !statement.complete)).size;
    const why = `${counted(count, "statement")} on the way could not be fully understood`;
    return { missing: count ? [`There may be more ${way}stream: ${why}.`] : [], unsure: [] };
}

/**
 * @param {import("./model.js").Column} start
 * @param {import("./trace.js").Trace} trace
 * @param {import("./model.js").Way} way
 * @returns {Gaps}
 */
export function columnTraceGaps(start, trace, way) {
    const columns = [start, ...trace.columns.keys()];
    const gaps = tableTraceGaps([...new Set(columns.map((column) => column.table))], way);
    const open = way === "up" ? columns.filter((column) => column.unknown.size).length : 0;
    if (open) {
        gaps.missing.push(
            `There may be more upstream of ${counted(open, "column")} with an unknown source.`,
        );
    }
    const unsure = [...trace.columns.values()].filter((reach) => !reach.sure).length;
    if (unsure) {
        gaps.unsure.push(
            `${figure(unsure)} unsure ${way}stream: the SQL allows the link, but does not prove it.`,
        );
    }
    return gaps;
}

/** @param {string} text */
export function caution(text) {
    return html("p", { class: "caution" }, [visible(text)]);
}
