import js from "@eslint/js";
import globals from "globals";

const viewer = "plugins/emit-lineage/viewer/**";

export default [
    { ignores: ["build*/"] },
    js.configs.recommended,
    { rules: { curly: "error", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
    { files: [viewer], languageOptions: { globals: globals.browser } },
    { ignores: [viewer], languageOptions: { globals: globals.node } },
];
