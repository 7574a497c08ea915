// node compile.js PROJECT CONFIG_JSON prints the graph that Dataform's core compiles from PROJECT.
// It is the compiler behind `dataform compile`, without the sandbox that takes most of the time.
"use strict";

const { existsSync, readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { runInThisContext } = require("node:vm");
const core = require("@dataform/core");

const project = process.argv[2];
const config = JSON.parse(process.argv[3]);

/** Dataform skips every path that has a part starting with a dot. */
function isLoaded(path) {
    return path.endsWith(".sqlx") && !path.split("/").some((part) => part.startsWith("."));
}

function load(path) {
    const file = join(project, "definitions", path);
    globalThis.__dataform_current_file = file;
    try {
        runInThisContext(core.compiler(readFileSync(file, "utf8"), file), { filename: file });
    } catch (error) {
        core.session.compileError(error, join("definitions", path));
    }
}

core.session.init(project, config, config);
globalThis.dataform = core.session;
const includes = join(project, "includes");
for (const name of existsSync(includes) ? readdirSync(includes) : []) {
    globalThis[name.replace(/\.js$/, "")] = require(join(includes, name));
}
readdirSync(join(project, "definitions"), { recursive: true }).filter(isLoaded).sort().forEach(load);
globalThis.__dataform_current_file = join(project, "index.js");
console.log(JSON.stringify(core.session.compile()));
