// One side of a comparison.

/** @typedef {{from: number, to: number}} Range */

/** A text with its lines. Its offsets are JavaScript's. */
export class Side {
    /** @param {string} text */
    constructor(text) {
        this.text = text;
        const ends = [...text.matchAll(/\r\n?|\n/g)];
        this.starts = [0, ...ends.map((end) => end.index + end[0].length)];
        this.ends = [...ends.map((end) => end.index), text.length];
        /** @type {number[]} the offset for each byte; empty if the text is ASCII */
        this.offsets = [];
        let offset = 0;
        for (const character of /[^\0-\x7f]/.test(text) ? text : "") {
            const code = character.codePointAt(0) ?? 0;
            const size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
            this.offsets.push(...Array(size).fill(offset));
            offset += character.length;
        }
    }

    whole() {
        return { from: 0, to: this.text.length };
    }

    /** @param {number} byte */
    offsetOf(byte) {
        return this.offsets.length ? (this.offsets[byte] ?? this.text.length) : byte;
    }

    /** @param {number} offset */
    lineAt(offset) {
        return Math.max(0, countUpTo(this.starts, (start) => start <= offset) - 1);
    }

    /** @param {number} index */
    line(index) {
        return this.text.slice(this.starts[index], this.ends[index]);
    }

    /**
     * The first and last line of a range that hold more than space; [0, -1] if none does.
     * @param {Range} range
     */
    linesOf({ from, to }) {
        const part = this.text.slice(from, to);
        const first = from + part.length - part.trimStart().length;
        const last = from + part.trimEnd().length - 1;
        return first <= last ? [this.lineAt(first), this.lineAt(last)] : [0, -1];
    }
}

/**
 * How many items at the start of a sorted list pass a test.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} passes
 */
export function countUpTo(items, passes) {
    let [low, high] = [0, items.length];
    while (low < high) {
        const middle = (low + high) >> 1;
        [low, high] = passes(items[middle]) ? [middle + 1, high] : [low, middle];
    }
    return low;
}
