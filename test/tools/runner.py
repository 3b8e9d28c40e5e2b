"""Runs one test file: runner.py PROGRAMS FILE.

A file with `RUN:` lines goes to tools/run-test.sh, as users' tests do. Here %root is the project too, and
`link_selector TABLES.c PROGRAM` builds a weir for other tables.

Any other IR or OpenCL file goes through llc, weir and llc again, for each of its processors. llc's verifier must accept
weir's output, weir-sim must find that it does what the input does, weir must read back each stage, and a function
after `; loops: N` must have N waterfall loops. A kernel's `// HOST:` lines are checked as host.py describes.
In the folders of intrinsics, legalizing twice must change nothing. With WEIR_ONE_PROCESSOR in the environment, each
such file is run for one of its processors, which its name decides.
"""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import host
import seam


def run_script(source: Path, lines: list[str], programs: Path) -> int:
    seam.require(*sorted(set(re.findall(r"\b(llc|clang|FileCheck|split-file)\b", "\n".join(lines)))))
    tools = [programs / name for name in ("weir", "weir-sim", "weir-gen")]
    return subprocess.run(["bash", seam.ROOT / "tools/run-test.sh", source, *tools], check=False).returncode


def check_loops(case: seam.Case) -> None:
    functions = seam.functions_of(case.selected())
    for wanted, name in re.findall(r"^; loops: (\d+)\ndefine [^@]*@(\w+)", case.source.read_text(), re.M):
        found = functions[name].count("SI_WATERFALL_LOOP")
        if found != int(wanted):
            raise seam.Failure(f"{name} has {found} waterfall loops on {case.cpu}, and needs {wanted}")


def check_stages(case: seam.Case) -> None:
    """Selects one stage at a time through text, and runs what each stage printed."""
    previous = case.generic()
    for stage in ("legalizer", "regbankselect", "instruction-select"):
        printed = case.path(f".{stage}.mir")
        seam.run("weir", *case.target(), "-verify-machineinstrs", f"-run-pass={stage}", previous, "-o", printed)
        if seam.run("weir", *case.target(), "-run-pass=none", printed, "-o", "-").stdout != printed.read_text():
            raise seam.Failure(f"reading and printing changes the output of {stage} on {case.cpu}")
        previous = printed
    seam.run("weir-sim", *case.target(), "--runs=8", "--compare", case.generic(), previous)


def check_legalizing_twice(case: seam.Case) -> None:
    once, again = case.path(".once.mir"), case.path(".again.mir")
    seam.run("weir", *case.target(), "-stop-after=legalizer", case.generic(), "-o", once)
    again.write_text(re.sub(r"^(legalized: *)true", r"\1false", once.read_text(), flags=re.M))
    if seam.run("weir", *case.target(), "-stop-after=legalizer", again, "-o", "-").stdout != once.read_text():
        raise seam.Failure(f"legalizing a second time changes something on {case.cpu}")
    seam.run("weir-sim", *case.target(), "--runs=9", "--compare", case.generic(), once)


def check_case(case: seam.Case) -> None:
    case.llc("-start-after=instruction-select", "-verify-machineinstrs", "-filetype=obj", case.selected(),
             "-o", case.path(".o"))
    seam.run("weir-sim", *case.target(), "--compare", case.generic(), case.selected())
    check_loops(case)
    if case.source.parent.name in ("images", "intrinsics"):
        check_legalizing_twice(case)
    if case.cpu == "gfx1030":
        check_stages(case)
        host.check(case)


def main(programs: Path, source: Path) -> int:
    seam.use_tools(programs)
    os.environ.update(WEIR_ROOT=str(seam.ROOT), WEIR_LIBRARIES=str(programs.resolve().parent / "lib"))
    lines = re.findall(r"^\W*RUN: ?(.*)", source.read_text(errors="replace"), re.M)
    if lines:
        os.environ["PATH"] += os.pathsep + str(seam.ROOT / "test/tools/bin")
        return run_script(source, lines, programs)
    with tempfile.TemporaryDirectory() as work:
        seam.require("llc", "clang")
        cases = seam.cases_of(source, Path(work))
        for case in [cases[sum(source.name.encode()) % len(cases)]] if "WEIR_ONE_PROCESSOR" in os.environ else cases:
            check_case(case)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
    except seam.Failure as failure:
        sys.exit(str(failure))
