import js from "@eslint/js";
import globals from "globals";

const pages = ["sdk/web/**", "plugins/emit-lineage/viewer/**", "core/report/review/**"];

export default [
    { ignores: ["build*/"] },
    js.configs.recommended,
    { rules: { curly: "error", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
    { files: pages, languageOptions: { globals: globals.browser } },
    { ignores: pages, languageOptions: { globals: globals.node } },
];
