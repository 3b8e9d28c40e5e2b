"""Finding and running LLVM's programs and weir's."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

SKIPPED = 77
STRICT = ["-global-isel", "-global-isel-abort=1"]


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


def target_flags(triple: str, cpu: str, features: str = "") -> list[str]:
    """A processor's name may end in +wave64."""
    cpu, _, wave64 = cpu.partition("+")
    features = ",".join(filter(None, [features, "+wavefrontsize64" if wave64 else ""]))
    return [f"-mtriple={triple}"] + [f"-mcpu={cpu}"] * bool(cpu) + [f"-mattr={features}"] * bool(features)
