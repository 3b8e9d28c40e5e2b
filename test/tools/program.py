"""Builds a C program for AArch64 through weir, and runs it under qemu: program.py SOURCE FLAGS...

Each argument after the source is a set of clang's flags, and makes one build. Every build must print what a native
build prints. With `-fPIC` the code goes into a shared library, so that the linker cannot simplify its relocations.
"""
import re
import shutil
import sys
import tempfile
from pathlib import Path

import seam

TARGET = "--target=aarch64-linux-gnu"
LIBRARIES = Path("/usr/aarch64-linux-gnu")
# The host and the target must agree on all that C leaves to them.
PORTABLE = ["-w", "-ffp-contract=off", "-fsigned-char", "-idirafter", "/usr/include"]


def require_tools() -> None:
    seam.require("clang", "llc")
    if not (shutil.which("qemu-aarch64") and shutil.which("ld.lld") and (LIBRARIES / "lib/libc.a").exists()):
        print("skipped: qemu, lld or the C library for AArch64 is not installed")
        sys.exit(seam.SKIPPED)


def case_for(source: Path, flags: list[str], work: Path) -> seam.Case:
    """Compiles the source to IR, in a folder of its own within `work`."""
    level = next((flag for flag in flags if re.fullmatch("-O[0-3]", flag)), "-O2")
    folder = Path(tempfile.mkdtemp(dir=work))
    ir = folder / f"{source.stem}.ll"
    seam.run("clang", TARGET, *PORTABLE, *flags, "-S", "-emit-llvm", source, "-o", ir)
    return seam.Case(ir, "aarch64-linux-gnu", "generic", level, folder)


def object_of(case: seam.Case) -> Path:
    case.llc("-start-after=instruction-select", "-verify-machineinstrs", "-relocation-model=pic", "-filetype=obj",
             case.selected(), "-o", case.path(".o"))
    return case.path(".o")


def link(program: Path, *inputs: object) -> None:
    seam.run("clang", TARGET, "-fuse-ld=lld", *inputs, "-lm", "-o", program)


def emulate(program: Path, *arguments: object) -> str:
    return seam.run("qemu-aarch64", "-L", LIBRARIES, program, *arguments).stdout


def output_through_weir(source: Path, flags: list[str], work: Path) -> str:
    case = case_for(source, flags, work)
    if "-fPIC" in flags:
        link(case.path(".so"), "-shared", object_of(case))
        link(case.path(".exe"), case.path(".so"))
    else:
        link(case.path(".exe"), "-static", object_of(case))
    return emulate(case.path(".exe"))


def main(source: Path, builds: list[str]) -> None:
    require_tools()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        seam.run("clang", *PORTABLE, source, "-lm", "-o", work / "native")
        expected = seam.run(work / "native").stdout
        if not expected or not builds:
            raise seam.Failure("the program prints nothing or has no build, so nothing is checked")
        for flags in builds:
            found = output_through_weir(source, flags.split(), work)
            if found != expected:
                raise seam.Failure(f"with {flags} the program prints\n{found}where the native one prints\n{expected}")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), sys.argv[2:])
    except seam.Failure as failure:
        sys.exit(str(failure))
