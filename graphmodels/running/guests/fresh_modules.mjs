// A module hook with which host.cjs loads a project's ES modules anew for each run.
//
// Node keeps each ES module under its URL for ever. So the number of the run is added to the URL of
// each module of the project that the program imports.

// The hook has a thread of its own. This array shares its one element with the host.
let runNumber;

export function initialize(sharedRunNumber) {
  runNumber = sharedRunNumber;
}

export async function resolve(specifier, context, nextResolve) {
  const resolved = await nextResolve(specifier, context);
  const url = new URL(resolved.url);
  const isInProject = url.protocol === "file:" && !url.pathname.includes("/node_modules/");
  if (!isInProject) {
    return resolved;
  }
  url.searchParams.set("run", Atomics.load(runNumber, 0));
  return { ...resolved, url: url.href };
}
