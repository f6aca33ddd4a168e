"""Joining JavaScript modules into one script."""

import re
import subprocess

import pytest
from helpers import ROOT, tool

from graphmodels.views.bundle import bundle

WEB = ROOT / "graphmodels" / "views" / "web"

#: Two modules that share a third. Each of the four declares its own `name`.
DIAMOND = {
    "main.js": """
import { left } from "./left.js";
import { Right } from "./right.js";
const name = "main";
console.log(name, left(), new Right().text);
""",
    "left.js": """
import { one } from "./shared.js";
function name() { return "left"; }
export function left() { return name() + one; }
""",
    "right.js": """
import {
  one,
  two,
} from "./shared.js";
function name() { return "right"; }
export class Right { text = name() + (one + two); }
""",
    "shared.js": """
const name = "shared";
console.log(name);
export const one = 1;
export const two = await Promise.resolve(2);
""",
}


def bundle_of(sources):
    return bundle("main.js", read=sources.__getitem__)


def files_in(script):
    """Return the file of each block of a bundled script, in order."""
    return re.findall(r"^\{ // (\w+\.js)$", script, flags=re.MULTILINE)


def test_each_module_runs_once_in_its_own_scope_after_its_imports(tmp_path):
    path = tmp_path / "bundle.mjs"
    path.write_text(bundle_of(DIAMOND))
    output = subprocess.check_output([tool("node"), path], text=True)
    assert output.splitlines() == ["shared", "main left1 right3"]


def test_a_module_that_nothing_imports_is_left_out():
    script = bundle_of({"main.js": "", "unused.js": ""})
    assert files_in(script) == ["main.js"]


def test_the_page_uses_every_script_in_its_folder():
    sources = {path.name: path.read_text("utf-8") for path in WEB.glob("*.js")}
    assert sorted(files_in(bundle_of(sources))) == sorted(sources)


@pytest.mark.parametrize(
    "line",
    [
        'import one from "./other.js";',
        'import * as other from "./other.js";',
        'import { one as first } from "./other.js";',
        'import { one } from "a-package";',
        '  import { one } from "./other.js";',
        'const other = await import("./other.js");',
        "const address = import.meta.url;",
        "export let count = 0;",
        "export default 1;",
        "export { one };",
        'const markup = "</SCRIPT>";',
        'const markup = "<!--";',
    ],
)
def test_what_cannot_be_bundled_is_refused_with_its_line(line):
    accepted_lines = 'import {\n  one,\n} from "./other.js";\n'
    sources = {"main.js": accepted_lines + line, "other.js": "export const one = 1;"}
    with pytest.raises(ValueError, match=r"main\.js, line 4: cannot bundle this"):
        bundle_of(sources)


def test_an_import_of_types_in_a_comment_is_no_import():
    script = bundle_of({"main.js": '/** @import { Point } from "./geometry.js" */'})
    assert files_in(script) == ["main.js"]


def test_an_import_of_a_name_that_is_not_exported_is_refused():
    sources = {"main.js": 'import { one } from "./other.js";', "other.js": "const one = 1;"}
    with pytest.raises(ValueError, match=r"main\.js imports one, which other\.js does not export"):
        bundle_of(sources)


def test_a_cycle_of_imports_is_refused():
    sources = {
        "main.js": 'import { two } from "./other.js";\nexport const one = 1;',
        "other.js": 'import { one } from "./main.js";\nexport const two = 2;',
    }
    with pytest.raises(ValueError, match="cycle"):
        bundle_of(sources)
