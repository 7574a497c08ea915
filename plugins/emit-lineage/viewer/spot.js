// Finds the place in a statement that a reader wants to see: where a column is computed, say. It
// goes by the look of the text, so it can be wrong; that costs the reader no more than a scroll.

/** @typedef {{start: number, at: number}} Spot The name is `at`, in an expression from `start`. */

const COMMENT_OR_STRING =
    /`(?:[^`\\\n]|\\.)*`|(--.*|#.*|\/\*[^]*?\*\/|'''[^]*?'''|"""[^]*?"""|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")/g;
const END_OF_ITEM = String.raw`(?=\s*(?:,|FROM\b|UNION\b|\|>|$))`;

/**
 * The same text with blanks for its comments, and zeros for its strings.
 * @param {string} sql
 */
function codeOnly(sql) {
    return sql.replace(COMMENT_OR_STRING, (match, hidden) =>
        hidden ? match.replace(/./g, /^['"]/.test(match) ? "0" : " ") : match,
    );
}

/**
 * A pattern for a name as a whole word.
 * @param {string} name
 */
export function wordPattern(name) {
    return String.raw`(?<!\w)${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?!\w)`;
}

/**
 * @param {string} code
 * @param {string} pattern
 * @returns {number[]} where the matches end
 */
function endsOf(code, pattern) {
    return [...code.matchAll(new RegExp(pattern, "gi"))].map((m) => m.index + m[0].length - 1);
}

/**
 * Where the item of a select list that ends at `at` begins.
 * @param {string} code
 * @param {number} at
 */
function startOfItem(code, at) {
    const marks = [...code.slice(0, at).matchAll(/[(),[\]]|\bSELECT\b/gi)].reverse();
    let depth = 0;
    for (const { 0: mark, index } of marks) {
        if (depth === 0 && !")]".includes(mark)) {
            const after = index + mark.length;
            return after + code.slice(after).search(/\S/);
        }
        depth += ")]".includes(mark) ? 1 : "([".includes(mark) ? -1 : 0;
    }
    return at;
}

/**
 * Where a statement computes a column. A value often passes through several CTEs under one name, so
 * a place that only hands it on counts least.
 * @param {string} sql
 * @param {string} name
 * @returns {Spot | undefined}
 */
export function findComputation(sql, name) {
    const code = codeOnly(sql);
    const word = `\`?${wordPattern(name)}\`?`;
    const assignment = String.raw`(?:\bSET|,)\s*(?:\w+\.)?${word}(?=\s*=)`;
    const [assigned] = /^\s*(?:MERGE|UPDATE)\b/i.test(code) ? endsOf(code, assignment) : [];
    if (assigned !== undefined) {
        return { start: assigned, at: assigned };
    }
    const patterns = [
        String.raw`\bAS(?<!${word}\s+AS)\s+${word}${END_OF_ITEM}`,
        String.raw`(?:\)|\bEND\b)\s*${word}${END_OF_ITEM}`,
        String.raw`\bAS\s+${word}`,
        `${word}${END_OF_ITEM}(?=[^]*\\bFROM\\b)`,
    ];
    for (const pattern of patterns) {
        const at = endsOf(code, pattern).pop();
        if (at !== undefined) {
            return { start: startOfItem(code, at), at };
        }
    }
    return undefined;
}

/**
 * The first place, outside comments and strings, of the first of some patterns that has one.
 * @param {string} sql
 * @param {string[]} patterns
 * @returns {Spot | undefined}
 */
export function findFirst(sql, patterns) {
    const code = codeOnly(sql);
    const at = patterns.map((pattern) => code.search(new RegExp(pattern, "i"))).find((i) => i >= 0);
    return at === undefined ? undefined : { start: at, at };
}
