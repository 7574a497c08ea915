// A bar between two panes that the pointer or the arrow keys move.

const KEY_STEP = 48;
const LEAST_SIZE = 80;

/**
 * Lets the user size the pane that follows `bar`, through a CSS variable of the page.
 * @param {HTMLElement} bar a separator
 * @param {string} variable
 */
export function watchSplitter(bar, variable) {
    const upright = bar.getAttribute("aria-orientation") === "vertical";
    const [grow, shrink] = upright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const paneBox = () => (bar.nextElementSibling ?? bar).getBoundingClientRect();
    /** @param {number} size */
    const resize = (size) =>
        document.body.style.setProperty(variable, `${Math.max(LEAST_SIZE, size)}px`);
    bar.onpointerdown = (event) => {
        event.preventDefault(); // or the drag would select text
        bar.setPointerCapture(event.pointerId);
    };
    bar.onpointermove = (event) => {
        if (bar.hasPointerCapture(event.pointerId)) {
            resize(upright ? paneBox().right - event.clientX : paneBox().bottom - event.clientY);
        }
    };
    bar.onkeydown = (event) => {
        if (event.key === grow || event.key === shrink) {
            event.preventDefault();
            const size = upright ? paneBox().width : paneBox().height;
            resize(size + (event.key === grow ? KEY_STEP : -KEY_STEP));
        }
    };
}
