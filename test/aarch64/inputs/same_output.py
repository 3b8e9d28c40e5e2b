"""Links two assembly files and runs each under qemu. They must print the same: same_output.py A.s B.s"""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
import program  # noqa: E402


def output_of(source: Path) -> str:
    program.link(source.with_suffix(".exe"), "--driver-mode=g++", "-mcpu=grace", "-static", source)
    return program.emulate(source.with_suffix(".exe"))


program.require_tools()
first, second = (output_of(Path(name)) for name in sys.argv[1:])
if not first or first != second:
    sys.exit(f"the outputs differ:\n{first}\n{second}")
