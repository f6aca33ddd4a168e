// Lets a program read /dev/stdin on Windows, which has no such file. BOJ's template does so.
//
//     node --require dev_stdin.cjs SCRIPT
//
// Each function that opens a file gets the path of the input's file in place of that name. Streams
// are covered too, since they call fs.open.
"use strict";
const fs = require("fs");

// BOJ runs a program in the root folder, so there the name also works as a relative path.
const STDIN_NAME = /^(\.?\/)?dev\/stdin$/;
const inputFile = process.env.GRAPHMODELS_INPUT;

function redirect(owner, name) {
  const original = owner[name];
  owner[name] = function (path, ...rest) {
    const isStdin = typeof path === "string" && STDIN_NAME.test(path);
    return original.call(this, isStdin ? inputFile : path, ...rest);
  };
}

for (const name of ["open", "openSync", "readFile", "readFileSync"]) {
  redirect(fs, name);
}
for (const name of ["open", "readFile"]) {
  redirect(fs.promises, name);
}
