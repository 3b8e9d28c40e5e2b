"""Checks the SPIR-V target on one OpenCL or IR file: spirv.py FILE [FLAGS].

At -O0 and -O2 the file goes through llc and weir, and spirv-val must accept the module for OpenCL. The same bytes must
come of the input without its classes, and a valid module of their length of selecting stage by stage through text.
Unless FLAGS has --no-run, llvm-spirv then translates the module back, and on the host its kernel `run` must give what
the source gives. If the file has CHECK lines, the module's disassembly must match them.
Other FLAGS go to clang.
"""
import re
import shutil
import sys
import tempfile
from pathlib import Path

import seam
from seam import Failure, run

INPUTS = seam.ROOT / "test/spirv/inputs"
TRANSLATOR = "llvm-spirv-15"
# The second flag keeps llc from freeing each function, whose types it goes on reading when it makes the next.
TO_MIR = ["-O0", "-debugify-and-strip-all-safe", "-mtriple=spirv64", *seam.STRICT, "-stop-before=legalizer"]


def compile_opencl(source: Path, *flags: str) -> str:
    return run("clang", "--target=spirv64", "-cl-std=CL1.2", *flags, "-w", "-S", "-emit-llvm", source, "-o", "-").stdout


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def select(mir: Path) -> bytes:
    run("weir", "-verify-machineinstrs", mir, "-o", mir.with_suffix(".spv"))
    return mir.with_suffix(".spv").read_bytes()


def without_classes(mir: str) -> str:
    stripped = re.sub(r"(%\d+):[a-z]+\b", r"\1:_", re.sub(r"class: \w+,", "class: _,", mir))
    if stripped == mir:
        raise Failure("the input has no classes to strip")
    return stripped


def check_module(ir: Path, environment: str) -> Path:
    mir, stage = ir.with_suffix(".mir"), ir.with_name("stage.mir")
    run("llc", *TO_MIR, ir, "-o", mir)
    module = select(mir)
    run("spirv-val", "--target-env", environment, mir.with_suffix(".spv"))
    if select(written(ir.with_name("bare.mir"), without_classes(mir.read_text()))) != module:
        raise Failure("the module depends on the input's classes")
    shutil.copy(mir, stage)
    for name in ("legalizer", "regbankselect", "instruction-select"):
        run("weir", "-verify-machineinstrs", f"-run-pass={name}", stage, "-o", stage)
    run("weir", stage, "-o", stage.with_suffix(".spv"))
    run("spirv-val", "--target-env", environment, stage.with_suffix(".spv"))
    if len(stage.with_suffix(".spv").read_bytes()) != len(module):
        raise Failure("the module differs when each stage is printed and read back")
    return mir.with_suffix(".spv")


def for_host(ir: str) -> str:
    ir = re.sub(r"^target .*$", "", ir, flags=re.M)
    return re.sub(r" (spir_kernel|spir_func|signext|zeroext)\b", "", ir)


class Host:
    """Runs a kernel as one work-group of threads."""

    def __init__(self, work: Path) -> None:
        self.work = work
        library = compile_opencl(INPUTS / "builtins.cl", "-cl-std=CL2.0", "-cl-no-stdinc", "-O0")
        run("clang", "-w", "-c", written(work / "builtins.ll", for_host(library)), "-o", work / "builtins.o")
        run("clang", "-c", INPUTS / "work_group.c", "-o", work / "work_group.o")

    def output(self, ir: str) -> list[str]:
        program = self.work / "program"
        run("clang", "-w", written(self.work / "host.ll", for_host(ir)), self.work / "builtins.o",
            self.work / "work_group.o", "-pthread", "-lm", "-o", program)
        return run(program).stdout.split()


def translated_back(module: Path, version: str) -> str:
    run(TRANSLATOR, "-r", f"--spirv-target-env=CL{version}", module, "-o", module.with_suffix(".bc"))
    return run("llvm-dis", module.with_suffix(".bc"), "-o", "-").stdout


def compare(wanted: list[str], found: list[str], level: str) -> None:
    if len(set(wanted)) < 2:
        raise Failure("the kernel's output says nothing")
    for index, (a, b) in enumerate(zip(wanted, found)):
        if a != b:
            raise Failure(f"at {level}, word {index} is {b} and should be {a}")


def main(source: Path, flags: list[str], work: Path) -> None:
    clang_flags = [flag for flag in flags if flag != "--no-run"]
    version = "2.0" if "-cl-std=CL2.0" in flags else "1.2"
    environment = "spv1.3" if "OPENCL EXTENSION" in source.read_text() else f"opencl{version}"
    host = None if "--no-run" in flags else Host(work)
    for level in ["-O0", "-O2"] if source.suffix == ".cl" else ["any level"]:
        ir = compile_opencl(source, level, *clang_flags) if source.suffix == ".cl" else source.read_text()
        module = check_module(written(work / "kernel.ll", ir), environment)
        if "CHECK:" in source.read_text():
            run("FileCheck", source, "--input-file", written(work / "kernel.txt", run("spirv-dis", module).stdout))
        if host:
            compare(host.output(ir), host.output(translated_back(module, version)), level)


if __name__ == "__main__":
    seam.require("clang", "llc", "llvm-dis", "FileCheck")
    if not shutil.which("spirv-val") or not shutil.which(TRANSLATOR):
        print(f"skipped: spirv-val or {TRANSLATOR} is not installed")
        sys.exit(seam.SKIPPED)
    with tempfile.TemporaryDirectory() as folder:
        try:
            main(Path(sys.argv[1]), sys.argv[2:], Path(folder))
        except Failure as failure:
            sys.exit(str(failure))
