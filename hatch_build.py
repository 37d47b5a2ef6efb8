"""A step of the compiled build that removes the compiled modules from ``src`` afterwards.

mypyc leaves them beside their source, where Python would go on importing them after any edit.
"""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RemoveCompiledModules(BuildHookInterface):
    def finalize(self, version, build_data, artifact_path):
        if version == "editable":  # An editable install runs them from there.
            return
        for pattern in ("*.so", "*.pyd"):
            for path in Path(self.root, "src").rglob(pattern):
                path.unlink()
