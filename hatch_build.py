"""Checks and compiles the translations whenever the package is built or installed."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogues(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        catalogues = runpy.run_path(str(Path(self.root, "scripts", "catalogues.py")))
        mistakes = []
        for source in catalogues["sources"]():
            mistakes += catalogues["mistakes"](source)
        if mistakes:
            heading = "The translations in casino_p2p/locale have mistakes:"
            raise SystemExit("\n".join([heading, *mistakes]))
        catalogues["compile_all"]()
