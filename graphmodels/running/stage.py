"""Where one runner runs a program: its own view of the project's copy, with the input in place."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from graphmodels.running.project import COPY, new_folder
from graphmodels.running.run import HERE, INPUT_VARIABLE, MACHINE_TROUBLE, Program, mirrored


class Stage:
    """A folder of one thread's own, which is set for one program after another."""

    def __init__(self, scratch: Path) -> None:
        self.scratch, own = scratch, new_folder(scratch)
        self.top, self.input = own / COPY, own / "stdin"
        self.input.touch()
        self.links: list[Path] = []

    def set_for(self, program: Program) -> None:
        self.program, self.folder = program, mirrored(self.top, program.folder)
        self.argv, self.environment = self.placed(program.argv), {INPUT_VARIABLE: str(self.input)}
        if program.path:
            path = [*self.placed(program.path), os.environ.get("PYTHONPATH", "")]
            self.environment["PYTHONPATH"] = os.pathsep.join(filter(None, path))
        while self.links:
            self.links.pop().unlink(missing_ok=True)
        self._bring(self.scratch / COPY, self.top)
        self.folder.mkdir(parents=True, exist_ok=True)
        for link in (mirrored(self.top, path) for path in program.inputs):
            if not Path(os.path.realpath(link)).is_relative_to(self.top):
                continue  # through node_modules, it would be among the user's own files
            try:
                link.parent.mkdir(parents=True, exist_ok=True)
                link.unlink(missing_ok=True)
                link.hardlink_to(self.input)
                self.links.append(link)
            except OSError as error:  # mostly a string that only looked like a file's name
                if MACHINE_TROUBLE.search(str(error)):
                    raise

    def placed(self, words: Iterable[str]) -> list[str]:
        return [word.replace(HERE, str(self.top)) for word in words]

    def _bring(self, source: Path, target: Path) -> None:
        """Link to the files of the one copy; but copy those where a program is apt to write."""
        target.mkdir(exist_ok=True)
        present = set(os.listdir(target))  # noqa: PTH208
        for entry in list(os.scandir(source)):
            if entry.is_dir(follow_symlinks=False):
                self._bring(Path(entry), target / entry.name)
            elif entry.name not in present:
                bring = shutil.copy if target == self.folder or entry.is_symlink() else os.link
                bring(entry, target / entry.name, follow_symlinks=False)
