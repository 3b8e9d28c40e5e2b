"""Builds a C program for RISC-V through weir, and runs it under qemu: machine.py SOURCE FLAGS...

Each argument after the source is a set of clang's flags, and makes one build. Every build must print what a native
build prints. With `-fPIC` the code goes into a shared library, and with `-fpass-plugin` clang does all the work.
"""
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
import seam  # noqa: E402
from program import PORTABLE  # noqa: E402

CLANG = ["clang", "--target=riscv64-linux-gnu", "-march=rv64gc"]
LIBRARIES = Path("/usr/riscv64-linux-gnu")


def require_tools() -> None:
    seam.require("clang", "llc")
    if not (shutil.which("qemu-riscv64") and shutil.which("ld.lld") and (LIBRARIES / "lib/libc.a").exists()):
        print("skipped: qemu, lld or the C library for RISC-V is not installed")
        sys.exit(seam.SKIPPED)


def link(program: Path, *inputs: object) -> Path:
    seam.run(*CLANG, "-fuse-ld=lld", *inputs, "-lm", "-o", program)
    return program


def emulate(program: Path) -> str:
    return seam.run("qemu-riscv64", "-L", LIBRARIES, program).stdout


def object_of(source: Path, flags: list[str], work: Path) -> Path:
    if any(flag.startswith("-fpass-plugin") for flag in flags):
        seam.run(*CLANG, *PORTABLE, *flags, "-mllvm", "-global-isel-abort=1", "-c", source, "-o", work / "out.o")
        return work / "out.o"
    seam.run(*CLANG, *PORTABLE, *flags, "-S", "-emit-llvm", source, "-o", work / "in.ll")
    seam.run("weir-llc", "-O0" if "-O0" in flags else "-O2", "-mattr=+m,+a,+d,+c", "-verify-machineinstrs",
             f"-relocation-model={'static' if '-fno-pic' in flags else 'pic'}", work / "in.ll", "-o", work / "out.o")
    return work / "out.o"


def output_through_weir(source: Path, flags: list[str], work: Path) -> str:
    code = object_of(source, flags, work)
    if "-fPIC" in flags:
        return emulate(link(work / "exe", link(work / "shared.so", "-shared", code)))
    return emulate(link(work / "exe", "-static", code))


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
                raise seam.Failure(f"{source.name} with {flags} prints\n{found}and the native one\n{expected}")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), sys.argv[2:])
    except seam.Failure as failure:
        sys.exit(str(failure))
