// Calls a solution as LeetCode does, on input such as `grid = [[0,1]], k = 1`.
//
//     node leetcode.cjs SOLUTION < input
//
// This file is a template, in which a dollar sign begins a placeholder.
const fs = require("fs");
const Module = require("module");
const vm = require("vm");

const STDIN = 0;
// The globals that the site provides, by the package that each comes from.
const SITE_GLOBALS = {
  lodash: ["_"],
  "@datastructures-js/queue": ["Queue"],
  "@datastructures-js/deque": ["Deque"],
  "@datastructures-js/priority-queue": ["PriorityQueue", "MinPriorityQueue", "MaxPriorityQueue"],
  "@datastructures-js/heap": ["Heap", "MinHeap", "MaxHeap"],
  "@datastructures-js/stack": ["Stack"],
  "@datastructures-js/set": ["EnhancedSet"],
  "@datastructures-js/linked-list": ["LinkedList", "DoublyLinkedList"],
  "@datastructures-js/binary-search-tree": ["BinarySearchTree", "AvlTree"],
  "@datastructures-js/trie": ["Trie"],
  "@datastructures-js/graph": ["Graph", "DirectedGraph"],
};
// The solution becomes the body of a function, which ends with this statement. The values come as
// an argument with no name, so that they hide no name of the solution's.
const CALL_METHOD = `return typeof $method === "function"
  ? $method(...arguments[3]) : new Solution().$method(...arguments[3]);`;

const solutionPath = process.argv[2];
// This finds packages from the solution's folder, and not from ours.
const solutionRequire = Module.createRequire(solutionPath);

for (const [packageName, names] of Object.entries(SITE_GLOBALS)) {
  for (const name of names) {
    defineLazyGlobal(name, packageName);
  }
}
console.log = console.error; // The site judges only what is returned.

const values = parseArguments(fs.readFileSync(STDIN, "utf8"));
const runSolution = compileSolution();
const solutionModule = { exports: {} };
const answer = runSolution(solutionRequire, solutionModule, /* exports= */ {}, values);
process.stdout.write(answer + "\n");

// Defines a global whose package is looked for only if the solution uses it.
function defineLazyGlobal(name, packageName) {
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get() {
      const exported = solutionRequire(packageName);
      return exported[name] ?? exported;
    },
    // A solution may assign its own value to the name.
    set(value) {
      Object.defineProperty(globalThis, name, { value, writable: true });
    },
  });
}

// Returns the values of the input. Without their names, they are the items of a JSON array.
function parseArguments(text) {
  const withoutNames = text.replace(/(^|(?<=, ))\w+ = /g, "");
  return JSON.parse("[" + withoutNames + "]");
}

// Returns a function that runs the solution's code and then calls its method.
function compileSolution() {
  const code = fs.readFileSync(solutionPath, "utf8");
  const withoutExports = code.replace(/^export (default )?/gm, "");
  const body = withoutExports + "\n;" + CALL_METHOD;
  return vm.compileFunction(body, ["require", "module", "exports"], { filename: solutionPath });
}
