"""Running clang, llc and weir around the MIR seam, for tests and benchmarks."""
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools/testing"))
from commands import SKIPPED, STRICT, Failure, require, run, target_flags, use_tools  # noqa: E402

__all__ = ["GPUS", "ROOT", "SKIPPED", "STRICT", "Case", "Failure", "cases_of", "functions_of", "require", "run", "use_tools"]
GPUS = ["gfx803", "gfx900", "gfx1030", "gfx1030+wave64", "gfx1101"]


@dataclass
class Case:
    """An IR or OpenCL file for one processor, with the folder for what is made from it."""

    source: Path
    triple: str
    cpu: str
    level: str
    work: Path

    def target(self) -> list[str]:
        return target_flags(self.triple, self.cpu)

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
