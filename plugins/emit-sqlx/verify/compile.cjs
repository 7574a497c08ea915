// Compiles a Dataform project with the project's own @dataform/core, as often as it is asked to.
//
//     node compile.cjs PROJECT GRAPH_FILE
//
// It calls the two functions that `dataform compile` calls, `compiler` and `main`, and it writes the
// same JSON. It is quicker because it has no vm2 sandbox, and because it translates each .sqlx file
// to JavaScript only once. Between two compiles only the project's settings may change.
//
// File descriptor 3 leads to sql2sqlx. Each byte that comes in asks for a compile. The answer is a
// "." for each file under definitions/, and a line end once GRAPH_FILE is written.
"use strict";

const { readdirSync, readFileSync, readSync, writeFileSync, writeSync } = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

const CHANNEL = 3;
const [project, graphFile] = process.argv.slice(2);
const findFromProject = createRequire(path.join(project, "index.js")).resolve;
const coreFile = findFromProject("@dataform/core");

/** @type {{compiler: (code: string, file: string) => string, version: string}} */
const { compiler, version } = require(coreFile);

/** @type {Map<string, vm.Script>} */
const scripts = new Map();

/**
 * The files under a folder of the project, relative to the project.
 * @param {string} folder
 * @returns {string[]}
 */
function listFiles(folder) {
    return readdirSync(path.join(project, folder), { withFileTypes: true }).flatMap((entry) => {
        const name = path.join(folder, entry.name);
        if (name === "node_modules") {
            return [];
        }
        return entry.isDirectory() ? listFiles(name) : [name];
    });
}

/**
 * One field of a protocol buffer that holds text or a message. The core exports no encoder.
 * @param {number} number
 * @param {Buffer} bytes
 */
function field(number, bytes) {
    const head = [(number << 3) | 2];
    let size = bytes.length;
    for (; size > 0x7f; size >>>= 7) {
        head.push((size & 0x7f) | 0x80);
    }
    return Buffer.concat([Buffer.from([...head, size]), bytes]);
}

/** CoreExecutionRequest {compile {compile_config {project_dir, file_paths}}}, from core.proto. */
function encodeRequest() {
    const files = listFiles("").map((name) => field(8, Buffer.from(name)));
    const config = Buffer.concat([field(1, Buffer.from(project)), ...files]);
    return field(1, field(1, config)).toString("base64");
}

/**
 * A file as a script that gives the function of a CommonJS module.
 * @param {string} file
 */
function translate(file) {
    let script = scripts.get(file);
    if (!script) {
        const text = readFileSync(file, "utf8");
        const code = file.endsWith(".json")
            ? `module.exports = JSON.parse(${JSON.stringify(text)})`
            : compiler(text, file);
        const parameters = "exports, require, module, __filename, __dirname";
        script = new vm.Script(`(function (${parameters}) { ${code}\n})`, { filename: file });
        if (path.dirname(file) !== project) {
            scripts.set(file, script);
        }
    }
    return script;
}

/**
 * Dataform also finds a file by its path in the project: require("includes/dates").
 * @param {string} name
 * @param {string} from the file that asks
 */
function findModule(name, from) {
    const inProject = path.join(project, name);
    if (name.startsWith("definitions/")) {
        return findFromProject(inProject);
    }
    let file;
    try {
        file = createRequire(from).resolve(name);
    } catch {
        file = findFromProject(inProject);
    }
    if (!file.startsWith(project + path.sep)) {
        throw new Error(`Cannot find module '${name}'`);
    }
    return file;
}

/**
 * Globals and modules of its own, so that no compile sees what an earlier one left. As under
 * `dataform compile`, the project's JavaScript has none of Node's modules but `path`.
 */
class Realm {
    /** @type {Map<string, {exports: any}>} */
    modules = new Map();
    // With this flag, from Node 20.18 on, a look at a global is several times quicker.
    context = vm.createContext(vm.constants?.DONT_CONTEXTIFY);

    constructor() {
        this.context.global = vm.runInContext("globalThis", this.context);
        this.context.Buffer = Buffer;
        this.context.process = { env: {} };
        this.context.__dataform_current_file = path.join(project, "index.js");
    }

    /**
     * @param {string} name
     * @param {string} from
     * @returns {any}
     */
    require(name, from) {
        if (name === "path") {
            return path;
        }
        const file = name === "@dataform/core" ? coreFile : findModule(name, from);
        return (this.modules.get(file) ?? this.load(file)).exports;
    }

    /** @param {string} file */
    load(file) {
        if (file.startsWith(path.join(project, "definitions/"))) {
            writeSync(CHANNEL, ".");
        }
        const module = { exports: {} };
        const requireHere = (/** @type {string} */ name) => this.require(name, file);
        const run = translate(file).runInContext(this.context);
        this.modules.set(file, module);
        try {
            run.call(module.exports, module.exports, requireHere, module, file, path.dirname(file));
        } catch (error) {
            this.modules.delete(file);
            throw error;
        }
        return module;
    }
}

/**
 * `main` returns an encoded graph, and the core exports no decoder. But the session's graph leads
 * to its own type. Encoding matters: it is what cuts a partitionExpirationDays of 1.5 down to 1.
 * @param {string} request
 */
function compile(request) {
    const { main, session } = new Realm().require("@dataform/core", coreFile);
    const compileSession = session.compile.bind(session);
    let decoded;
    session.compile = () => {
        const graph = compileSession();
        decoded = graph.constructor.decode(graph.constructor.encode(graph).finish());
    };
    main(request);
    return JSON.stringify(decoded);
}

try {
    if (!version?.startsWith("3.")) {
        throw new Error(`@dataform/core ${version} is not of version 3`);
    }
    const request = encodeRequest();
    while (readSync(CHANNEL, Buffer.alloc(1))) {
        writeFileSync(graphFile, compile(request));
        writeSync(CHANNEL, "\n");
    }
} catch (error) {
    console.error(String(error));
    process.exitCode = 1;
}
