"""Join JavaScript modules into one script, so that a page can be a single file.

Each module becomes a block, and so keeps its own scope. A block takes its imports from the object
`__modules__`, and puts its exports there. It comes after the blocks of the modules that it imports:

    import { clamp } from "./geometry.js";      { // camera.js
    export class Camera {}                      const { clamp } = __modules__["geometry.js"];
                                                class Camera {}
                                                __modules__["camera.js"] = { Camera };
                                                }

An import is thus a copy of a value. That means the same as a real import if no exported name is
assigned again, and no imports form a cycle. So only these forms are accepted, each at the start of
a line:

    import { one, other } from "./name.js";
    export const name = ...
    export function name(...
    export class Name ...

The source is matched by lines and is not parsed. Any other line that starts with `import` or
`export` is refused, even in a comment.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from graphlib import TopologicalSorter

_IMPORT = re.compile(
    r'^import \{(?P<names>\s*\w+(?:,\s*\w+)*,?\s*)\} from "\./(?P<file>\w+\.js)";$', re.MULTILINE
)
_EXPORT = re.compile(r"^export (?=(?:const|function|class) (?P<name>\w+)[ (])", re.MULTILINE)

#: What must not be left once the accepted imports and exports are rewritten.
_UNSUPPORTED = re.compile(
    r"""
      ^[ \t]*(?:import|export)\b  # another form of either statement
    | \bimport\s*\(               # a dynamic import, which would need a second file
    | \bimport\.meta\b
    | (?i:</script|<!--)          # these change where HTML's parser ends the script
    """,
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class _Module:
    """One module, rewritten as a block."""

    block: str
    #: The names that it imports from each file.
    imports: dict[str, list[str]]
    exports: list[str]


def bundle(entry: str, read: Callable[[str], str]) -> str:
    """Return one script that runs the module `entry`, after all the modules that it needs.

    `read` returns the source of a module, given its file name. The script must be run with
    `type="module"`, which gives functions the scope of their block and allows a top-level `await`.

    Raise ValueError for unsupported syntax, an import of a name that is not exported, or a cycle.
    """
    modules = _load(entry, read)
    _check_imported_names(modules)
    dependencies = {file: list(module.imports) for file, module in modules.items()}
    order = TopologicalSorter(dependencies).static_order()  # Its CycleError is a ValueError.
    blocks = [modules[file].block for file in order]
    return "\n".join(["const __modules__ = {};", *blocks])


def _load(entry: str, read: Callable[[str], str]) -> dict[str, _Module]:
    """Return the entry module and all that it imports, directly or not, by file name."""
    modules: dict[str, _Module] = {}
    pending = [entry]
    while pending:
        file = pending.pop()
        if file not in modules:
            modules[file] = _rewrite(file, read(file))
            pending.extend(modules[file].imports)
    return modules


def _rewrite(file: str, source: str) -> _Module:
    """Rewrite a module as a block, and note what it imports and exports."""
    imports: dict[str, list[str]] = {}
    for statement in _IMPORT.finditer(source):
        names = re.findall(r"\w+", statement["names"])
        imports.setdefault(statement["file"], []).extend(names)
    exports = _EXPORT.findall(source)

    body = _IMPORT.sub(r'const {\g<names>} = __modules__["\g<file>"];', source)
    body = _EXPORT.sub("", body)
    _check_syntax(file, body)

    export_statement = f'__modules__["{file}"] = {{ {", ".join(exports)} }};'
    block = f"{{ // {file}\n{body}\n{export_statement}\n}}\n"
    return _Module(block=block, imports=imports, exports=exports)


def _check_syntax(file: str, body: str) -> None:
    """Raise if a rewritten module still holds something that cannot work in a block."""
    found = _UNSUPPORTED.search(body)
    if found:
        line_number = body.count("\n", 0, found.start()) + 1
        raise ValueError(f"{file}, line {line_number}: cannot bundle this {found[0].strip()!r}")


def _check_imported_names(modules: dict[str, _Module]) -> None:
    """Raise if a module imports a name that is not exported, which would be `undefined`."""
    for file, module in modules.items():
        for imported_file, names in module.imports.items():
            for name in names:
                if name not in modules[imported_file].exports:
                    raise ValueError(
                        f"{file} imports {name}, which {imported_file} does not export"
                    )
