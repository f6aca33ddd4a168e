"""JavaScript, run by Node."""

from __future__ import annotations

import re

from graphmodels.running.building import GUESTS, Allowance, Build, Language
from graphmodels.running.run import Program, here
from graphmodels.running.source import bare


def _build(job: Build) -> Program:
    project = job.project
    is_module = re.search(r"(?m)^\s*(import\s*[\s{*]|export\s)", bare(job.code))
    if is_module and not any(project.has(p / "package.json") for p in project.folders):
        project.write(job.path.with_name("package.json"), '{"type": "module"}')
    path = job.path.with_name(
        job.path.name.encode(errors="replace").decode()
    )  # Node opens no other
    project.write(path, job.code)
    job.compile([job.tool, "--check", project.copy_of(path)])
    node, arguments = (job.tool, "--stack-size=200000"), [here(path)]
    if job.method:
        arguments.insert(0, job.save("leetcode.cjs", job.harness("leetcode.cjs")))
    loading = "import" if (is_module or path.suffix == ".mjs") and not job.method else "require"
    host = (*node, str(GUESTS / "host.cjs"), loading, *arguments)
    return Program((*node, *arguments), "JavaScript", host=host)


JAVASCRIPT = Language(
    "JavaScript",
    (".js", ".mjs", ".cjs"),
    ("node", "nodejs"),
    _build,
    main="",
    reads=r"stdin|readFileSync",
    allowance=Allowance(3, 2, 2, 0),
    harnessed=True,
)
