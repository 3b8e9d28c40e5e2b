"""Running clang, llc and weir around the MIR seam, for tests and benchmarks."""
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SKIPPED = 77
STRICT = ["-global-isel", "-global-isel-abort=1"]
GPUS = ["gfx803", "gfx900", "gfx1030", "gfx1030+wave64", "gfx1101"]


class Failure(Exception):
    """A step went wrong; the text says which and how."""


def use_tools(programs: Path) -> None:
    """Puts weir's programs, and then LLVM 22's, first on the path."""
    llvm = os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")
    os.environ["PATH"] = os.pathsep.join([str(programs.resolve()), llvm, os.environ["PATH"]])


def require(*tools: str) -> None:
    """Ends the test as skipped unless LLVM 22 provides each tool."""
    for tool in tools:
        if not shutil.which(tool) or "version 22." not in run(tool, "--version").stdout:
            print(f"skipped: {tool} of LLVM 22 is not installed")
            sys.exit(SKIPPED)


def run(*command: object, check: bool = True) -> "subprocess.CompletedProcess[str]":
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if check and done.returncode:
        raise Failure(f"exit {done.returncode}: {' '.join(words)[:400]}\n{done.stderr[:4000]}")
    return done


@dataclass
class Case:
    """An IR or OpenCL file for one processor, with the folder for what is made from it."""

    source: Path
    triple: str
    cpu: str
    level: str
    work: Path

    def target(self) -> list[str]:
        cpu, _, wave64 = self.cpu.partition("+")
        return [f"-mtriple={self.triple}", f"-mcpu={cpu}"] + (["-mattr=+wavefrontsize64"] if wave64 else [])

    def path(self, suffix: str) -> Path:
        return self.work / f"{self.source.stem}-{self.cpu}{self.level}{suffix}"

    def llc(self, *arguments: object) -> "subprocess.CompletedProcess[str]":
        return run("llc", self.level, *self.target(), *STRICT, *arguments)

    def ir(self) -> Path:
        if self.source.suffix == ".ll":
            return self.source
        if not self.path(".ll").exists():
            cpu, _, wave64 = self.cpu.partition("+")
            run("clang", f"--target={self.triple}", self.level, f"-mcpu={cpu}", "-nogpulib", "-cl-std=CL2.0", "-S",
                "-emit-llvm", *(["-mwavefrontsize64"] if wave64 else []), self.source, "-o", self.path(".ll"))
        return self.path(".ll")

    def generic(self) -> Path:
        if not self.path(".mir").exists():
            self.llc("-stop-before=legalizer", self.ir(), "-o", self.path(".mir"))
        return self.path(".mir")

    def selected(self) -> Path:
        if not self.path(".out.mir").exists():
            run("weir", *self.target(), "-verify-machineinstrs", self.generic(), "-o", self.path(".out.mir"))
        return self.path(".out.mir")

    def selected_by_llvm(self) -> Path:
        text = self.llc("-stop-after=instruction-select", self.ir(), "-o", "-").stdout
        self.path(".llvm.mir").write_text(text.replace("implicit $vcc_lo", "implicit $vcc"))
        return self.path(".llvm.mir")


def cases_of(source: Path, work: Path) -> list[Case]:
    """A kernel is for every processor; an IR file names its own in `; cpus:`, `; triple:` and `; level:` lines."""
    if source.suffix == ".cl":
        levels = [(cpu, "-O2") for cpu in GPUS] + [("gfx1030", "-O0")]
        return [Case(source, "amdgcn-amd-amdhsa", cpu, level, work) for cpu, level in levels]
    settings = dict(re.findall(r"^; (cpus|triple|level): (.*)", source.read_text(), re.M))
    level = settings.get("level", "-O2")
    return [Case(source, settings["triple"], cpu, level, work) for cpu in settings["cpus"].split()]


def functions_of(mir: Path) -> dict[str, str]:
    return {part.split()[0]: part for part in mir.read_text().split("\nname:")[1:]}
