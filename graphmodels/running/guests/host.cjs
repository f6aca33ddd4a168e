// Runs a program again and again in one Node process, taking turns with supervisor.py.
//
//     node host.cjs LOADING HOOK SCRIPT [ARGUMENT...]
//
// LOADING is "require" for CommonJS, or "import" for an ES module. HOOK is "hooked" if the project
// imports ES modules of its own, which only fresh_modules.mjs can load anew, or else "unhooked".
//
// Each run has a new stdin, loads the project's modules anew, and is over when the event loop is
// empty. supervisor_protocol.py describes the two pipes. After a run that ends badly, the process
// ends with the status that the program would have had.
"use strict";
const fs = require("fs");
const Module = require("module");
const { pathToFileURL } = require("url");

const STDIN = 0;
const GO_PIPE = fs.openSync(process.env.GRAPHMODELS_GO_PIPE, fs.constants.O_RDONLY);
const DONE_PIPE = fs.openSync(process.env.GRAPHMODELS_DONE_PIPE, fs.constants.O_WRONLY);
// Thrown to unwind the stack of a program that calls process.exit.
const EXIT_SIGNAL = new Error("process.exit");
// Programs add their own properties to these, and each run must start without them.
const COMMONLY_EXTENDED = [
  globalThis,
  Array.prototype,
  Map.prototype,
  Number.prototype,
  Object.prototype,
  Set.prototype,
  String.prototype,
];

const nodePath = process.argv[0];
const [loading, hook, script, ...scriptArguments] = process.argv.slice(2);
const needsHook = hook === "hooked";
const hasHooks = Boolean(Module.register); // An older Node has none.

const originalKeys = new Map(
  COMMONLY_EXTENDED.map((object) => [object, new Set(Reflect.ownKeys(object))]),
);
const realExit = process.exit;
const realWrite = process.stdout.write;
const realLog = console.log;
// Its one element is the number of the current run. The hook reads it from another thread.
const runNumber = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

if (needsHook && hasHooks) {
  Module.register("./fresh_modules.mjs", pathToFileURL(__filename), { data: runNumber });
}
process.exit = exitRun;
process.on("uncaughtException", crash);
process.on("beforeExit", onEventLoopEmpty);
setImmediate(startRun);

function startRun() {
  renewStdin();
  process.argv = [nodePath, script, ...scriptArguments];
  process.stdout.write = realWrite;
  console.log = realLog;
  Atomics.add(runNumber, 0, 1);
  if (loading === "require") {
    // Unlike require(), this makes the script `require.main`.
    Module._load(script, /* parent= */ null, /* isMain= */ true);
  } else {
    // Node loads an ES module again only under a new URL.
    import(`${pathToFileURL(script)}?run=${runNumber[0]}`).catch(crash);
  }
}

// Ends the current run, and starts the next one when the supervisor says so.
function onEventLoopEmpty(status) {
  if (status) {
    return; // The program has set process.exitCode, and the process ends with that.
  }
  endRun();
  if (needsHook && !hasHooks) {
    realExit(0); // Only a new process can load the modules anew.
  }
  removeAddedProperties();
  forgetProjectModules();

  fs.writeSync(DONE_PIPE, ".");
  const hasNextInput = fs.readSync(GO_PIPE, Buffer.alloc(1)) > 0;
  if (hasNextInput) {
    setImmediate(startRun);
  }
}

// Stands in for process.exit. With status 0, it ends only the run.
function exitRun(status = process.exitCode) {
  if (status) {
    realExit(status);
  }
  endRun();
  throw EXIT_SIGNAL;
}

// Calls the program's exit listeners, once. Nothing that the run prints after that counts.
function endRun() {
  for (const listener of process.listeners("exit")) {
    process.off("exit", listener);
    listener(0);
  }
  process.stdout.write = () => true;
}

// Ends the process as an uncaught error would.
function crash(error) {
  if (error === EXIT_SIGNAL) {
    return;
  }
  console.error(error);
  realExit(1);
}

// Gives the run a process.stdin of its own, which is made only if the program asks for it.
function renewStdin() {
  let stdin;
  Object.defineProperty(process, "stdin", {
    configurable: true,
    get() {
      stdin ??= fs.createReadStream(null, { fd: STDIN, autoClose: false });
      return stdin;
    },
  });
}

function removeAddedProperties() {
  for (const [object, keys] of originalKeys) {
    for (const key of Reflect.ownKeys(object)) {
      if (!keys.has(key)) {
        Reflect.deleteProperty(object, key);
      }
    }
  }
}

// Empties the cache of CommonJS modules, except for installed packages.
function forgetProjectModules() {
  for (const file in require.cache) {
    if (!file.includes("node_modules")) {
      delete require.cache[file];
    }
  }
}
