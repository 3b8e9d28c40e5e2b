"""The inputs that the benchmarks share, each as a list of cases."""
import random
from pathlib import Path

import program
import seam

TESTS = seam.ROOT / "test"
LIBCLC = Path("/usr/lib/clc/amdgcn-amd-amdhsa.bc")
HSA, PAL, GPU = "amdgcn-amd-amdhsa", "amdgcn-amd-amdpal", "gfx1030"


def kernels(work: Path) -> list[seam.Case]:
    return [seam.Case(source, HSA, GPU, "-O2", work) for source in sorted((TESTS / "amdgpu/kernels").glob("*.cl"))]


def shaders(work: Path) -> list[seam.Case]:
    """In a folder of their own, since a kernel may have the same name."""
    folder = work / "shaders"
    folder.mkdir(exist_ok=True)
    sources = sorted((TESTS / "amdgpu/shaders").glob("*.ll"))
    return [case for source in sources for case in seam.cases_of(source, folder) if case.cpu == GPU]


def workloads(work: Path) -> list[seam.Case]:
    """HIP kernels, each for RDNA 2 and 3."""
    cases = []
    for source in sorted((TESTS / "bench/workloads").glob("*.hip")):
        for cpu in (GPU, "gfx1101"):
            compiled = work / f"{source.stem}-{cpu}.ll"
            seam.run("clang", "-O2", f"--offload-arch={cpu}", "--offload-device-only", "-nogpuinc", "-nogpulib", "-S",
                     "-emit-llvm", source, "-o", compiled)
            cases.append(seam.Case(compiled, HSA, cpu, "-O2", work))
    return cases


def libclc(work: Path) -> list[seam.Case]:
    """Every 28th function, in files of 64."""
    symbols = [line.split() for line in seam.run("llvm-nm", "--defined-only", LIBCLC).stdout.splitlines()]
    names = sorted(words[-1] for words in symbols if words[-2] in "TW")[::28]
    cases = []
    for first in range(0, len(names), 64):
        source = work / f"libclc-{first}.ll"
        seam.run("llvm-extract", "-S", "--keep-const-init", LIBCLC, "-o", source,
                 *(f"--func={name}" for name in names[first:first + 64]))
        cases.append(seam.Case(source, HSA, GPU, "-O2", work))
    return cases


def programs(work: Path, names: list[str]) -> list[seam.Case]:
    scalar = ["-fno-vectorize", "-fno-slp-vectorize"]
    return [program.case_for(TESTS / f"aarch64/programs/{name}.c", [level, *scalar], work)
            for name in names for level in ("-O0", "-O2")]


def one_function(work: Path, steps: int) -> seam.Case:
    """A long function of arithmetic, with a branch around a store after every few steps."""
    dice = random.Random(1)
    lines = ["define void @long(i32 %v0, i32 %v1, ptr %out) {"]
    for step in range(2, steps):
        operation = dice.choice(["add", "sub", "mul", "xor"])
        lines.append(f"%v{step} = {operation} i32 %v{step - 1}, %v{dice.randrange(max(0, step - 9), step - 1)}")
        if step % 8 == 0:
            lines += [f"%c{step} = icmp ult i32 %v{step}, {step}",
                      f"br i1 %c{step}, label %then{step}, label %join{step}",
                      f"then{step}:", f"store i32 %v{step}, ptr %out", f"br label %join{step}", f"join{step}:"]
    source = work / f"long-{steps}.ll"
    source.write_text("\n".join([*lines, f"store i32 %v{steps - 1}, ptr %out", "ret void", "}", ""]))
    return seam.Case(source, "aarch64-linux-gnu", "generic", "-O0", work)


def many_waterfalls(work: Path, count: int) -> seam.Case:
    """A chain of buffer loads, each with a descriptor of its own that lanes may disagree about."""
    lines = ["define amdgpu_ps i32 @chain(ptr addrspace(1) %descriptors, i32 %v0) {"]
    for step in range(count):
        lines += [f"%place{step} = getelementptr <4 x i32>, ptr addrspace(1) %descriptors, i32 {step}",
                  f"%buffer{step} = load <4 x i32>, ptr addrspace(1) %place{step}",
                  f"%v{step + 1} = call i32 @llvm.amdgcn.raw.buffer.load.i32("
                  f"<4 x i32> %buffer{step}, i32 %v{step}, i32 0, i32 0)"]
    source = work / f"waterfalls-{count}.ll"
    source.write_text("\n".join([*lines, f"ret i32 %v{count}", "}", ""]))
    return seam.Case(source, "amdgcn-amd-amdpal", "gfx1030", "-O0", work)
