"""Compiles proto/ into the descriptors that the package reads.

Generated Python code would tie the package to some releases of protobuf. Descriptors suit them all.
"""

from pathlib import Path
from typing import Any

import grpc_tools
from grpc_tools import protoc
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileApi(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # A source distribution already holds the descriptors.
        if (root / "PKG-INFO").exists():
            return
        status = protoc.main(
            [
                "protoc",
                f"--proto_path={root.parents[1] / 'proto'}",
                f"--proto_path={Path(grpc_tools.__file__).parent / '_proto'}",
                f"--descriptor_set_out={root / 'src/juiz/api.binpb'}",
                "--include_imports",
                "juiz/v1/submission.proto",
            ]
        )
        if status != 0:
            raise RuntimeError("cannot compile ../../proto; build from a whole checkout of Juiz")
