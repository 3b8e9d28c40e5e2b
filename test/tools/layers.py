"""Checks that includes point one way: layers.py ROOT.

A folder may include only those before it. The folders of a group other than the first may not include each other.
"""
import re
import sys
from pathlib import Path

LAYERS = """
    runtime/include runtime/support runtime/ir runtime/engine runtime/legalize runtime/banks+runtime/select runtime/api
    text sim+hosts/llvm hosts/print hosts/mir+hosts/plugin hosts/spirv hosts/spirv/import+hosts/spirv/write
    gen/syntax gen/expand gen/model gen/compile gen/output+gen/probe gen/check gen/prove
    tools/common tools/weir-lsp tools/weir+tools/weir-sim+tools/weir-gen+tools/weir-import+tools/testing
"""
RANKS = {folder: rank for rank, group in enumerate(LAYERS.split()) for folder in group.split("+")}


def folder_of(path: str) -> str:
    return "runtime/include" if path.startswith(("weir/", "runtime/include/")) else str(Path(path).parent)


def problems(root: Path) -> list[str]:
    found = []
    for top in sorted({folder.split("/")[0] for folder in RANKS}):
        for source in sorted((root / top).rglob("*")):
            if source.suffix not in (".c", ".h", ".cpp", ".l", ".y"):
                continue
            name = str(source.relative_to(root))
            own = folder_of(name)
            if own not in RANKS:
                found.append(f"{name}: its folder has no place among the layers")
                continue
            for included in re.findall(r'^#include "(\w+/[^"]+)"', source.read_text(), re.M):
                if folder_of(included) != own and RANKS.get(folder_of(included), len(RANKS)) >= RANKS[own]:
                    found.append(f"{name}: it may not include {included}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or None)
