// Works out what differs between an action's source and its output, and which lines stand side by
// side. The emitter says what became of each stretch of the SQL.
import { groupBy } from "../../../../sdk/web/dom.js";
import { Side, countUpTo } from "./side.js";

/** @typedef {import("../../../../sdk/web/listing.js").Mark} Mark */
/** @typedef {import("./side.js").Range} Range */
/** @typedef {{source: Range, output: Range, style: string}} Stretch No style means copied. */
/** @typedef {[source: number, output: number]} Pair Two lines; -1 is none. */

// By the kinds of passages in model.h.
const STRETCH_STYLES = ["", "escaped", "variable", "reference", "edited"];
const STRETCH_RENDERED = 100;

/**
 * The pieces of lines that no stretch covers, each with its text.
 * @param {Side} side
 * @param {Range} extent
 * @param {Range[]} covered
 */
function uncoveredPieces(side, extent, covered) {
    const plain = covered.map((range) => ({ ...range, style: "" }));
    return [...marksOf(side, extent, plain, "lone")].flatMap(([line, marks]) =>
        marks.map(({ start, end }) => {
            const [from, to] = [side.starts[line] + start, side.starts[line] + end];
            return { from, to, text: side.text.slice(from, to) };
        }),
    );
}

/**
 * What the emitter says, and beyond that the lines that both sides have: a comment that moved, or a
 * template that is kept as it was.
 * @param {import("./model.js").Action["stretches"]} stretches
 * @param {Side} source
 * @param {Range} extent
 * @param {Side} output
 * @returns {Stretch[]} in the order of the output
 */
function stretchesOf(stretches, source, extent, output) {
    const told = stretches.map(([sourceStart, sourceEnd, outputStart, outputEnd, kind]) => ({
        source: { from: source.offsetOf(sourceStart), to: source.offsetOf(sourceEnd) },
        output: { from: output.offsetOf(outputStart), to: output.offsetOf(outputEnd) },
        style: kind === STRETCH_RENDERED ? "rendered" : (STRETCH_STYLES[kind] ?? "edited"),
    }));
    for (const each of told.filter(
        ({ source: { from, to } }) => to < extent.from || from > extent.to,
    )) {
        each.style ||= "borrowed";
    }
    const [read, written] = [told.map((each) => each.source), told.map((each) => each.output)];
    const unused = groupBy(uncoveredPieces(source, extent, read).reverse(), ({ text }) => text);
    const alike = uncoveredPieces(output, output.whole(), written).flatMap((piece) => {
        const match = unused.get(piece.text)?.pop();
        return match ? [{ source: match, output: piece, style: "" }] : [];
    });
    return [...told, ...alike].sort((left, right) => left.output.from - right.output.from);
}

/**
 * The marks of each line that has any. What no stretch covers is on this side only.
 * @param {Side} side
 * @param {Range} extent
 * @param {(Range & {style: string})[]} covered
 * @param {string} lone the style of what is on this side only
 */
function marksOf(side, extent, covered, lone) {
    /** @type {Map<number, Mark[]>} */
    const marks = new Map();
    /** @type {(from: number, to: number, style: string) => void} */
    const mark = (from, to, style) => {
        for (let line = side.lineAt(from); style && side.starts[line] < to; line++) {
            const start = Math.max(0, from - side.starts[line]);
            const part = side.line(line).slice(start, to - side.starts[line]);
            if (part.trim()) {
                const own = marks.get(line) ?? [];
                marks.set(line, own);
                const lead = part.length - part.trimStart().length;
                own.push({ start: start + lead, end: start + part.trimEnd().length, style });
            }
        }
    };
    let done = extent.from;
    for (const { from, to, style } of [...covered].sort((a, b) => a.from - b.from)) {
        if (to > done && from < extent.to) {
            mark(done, Math.max(done, from), lone);
            mark(Math.max(done, from), to, style);
            done = to;
        }
    }
    mark(done, Math.max(done, extent.to), lone);
    return marks;
}

/**
 * The lines that a stretch joins, in the order of the output.
 * @param {Stretch} stretch
 * @param {Side} source
 * @param {Side} output
 * @returns {Pair[]}
 */
function pairsOf(stretch, source, output) {
    const [first, last] = output.linesOf(stretch.output);
    const [from, to] = source.linesOf(stretch.source);
    const count = Math.min(last - first, stretch.style ? Math.min(0, to - from) : Infinity) + 1;
    return Array.from({ length: count }, (_, index) => [from + index, first + index]);
}

/**
 * The most pairs that go down both sides. An output can repeat and reorder its source, as a loop
 * does, or a variable's DECLARE that moves below the query.
 * @param {Pair[]} pairs in the order of the output
 */
function longestAscent(pairs) {
    /** @typedef {{pair: Pair, before?: Chain}} Chain */
    /** @type {Chain[]} for each length, the chain that ends on the lowest line of the source */
    const best = [];
    for (const pair of pairs.filter(([, line], index) => line !== pairs[index - 1]?.[1])) {
        const length = countUpTo(best, (chain) => chain.pair[0] < pair[0]);
        if (best[length]?.pair[0] !== pair[0]) {
            best[length] = { pair, before: best[length - 1] };
        }
    }
    const ascent = [];
    for (let chain = best.at(-1); chain; chain = chain.before) {
        ascent.push(chain.pair);
    }
    return ascent.reverse();
}

/**
 * Every line of both sides once, with each line beside what it became.
 * @param {Side} source
 * @param {Range} extent
 * @param {Side} output
 * @param {Stretch[]} stretches
 */
function alignLines(source, extent, output, stretches) {
    const [firstLeft, lastLeft] = source.linesOf(extent);
    const [firstRight, lastRight] = output.linesOf(output.whole());
    const anchors = longestAscent(
        stretches
            .flatMap((stretch) => pairsOf(stretch, source, output))
            .filter(([line]) => line >= firstLeft && line <= lastLeft),
    );
    /** @type {Pair[]} */
    const rows = [];
    let [left, right] = [firstLeft, firstRight];
    for (const [nextLeft, nextRight] of [...anchors, [lastLeft + 1, lastRight + 1]]) {
        while (left < nextLeft || right < nextRight) {
            rows.push([left < nextLeft ? left++ : -1, right < nextRight ? right++ : -1]);
        }
        rows.push([left++, right++]);
    }
    return rows.slice(0, -1);
}

/**
 * @param {import("./model.js").Part} part
 * @param {string | undefined} written with none, nothing is marked
 * @param {import("./model.js").Action["stretches"]} told
 */
export function compare(part, written, told) {
    const [source, output] = [new Side(part.text), new Side(written ?? "")];
    const extent = { from: source.offsetOf(part.start), to: source.offsetOf(part.end) };
    const stretches = stretchesOf(told, source, extent, output);
    /** @type {(side: "source" | "output") => (Range & {style: string})[]} */
    const covered = (side) =>
        stretches.map((stretch) => ({ ...stretch[side], style: stretch.style }));
    const marks = [
        marksOf(source, extent, covered("source"), written === undefined ? "" : "removed"),
        marksOf(output, output.whole(), covered("output"), "added"),
    ];
    return { source, output, marks, rows: alignLines(source, extent, output, stretches) };
}
