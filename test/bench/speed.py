"""Times weir beside LLVM's GlobalISel on the test kernels: speed.py PROGRAMS.

LLVM's time is that of its legalizer, bank selector and instruction selector. weir's is everything between reading and
printing. Each is the best of several rounds over all the files, in which the two take turns.
"""
import os
import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))
import seam  # noqa: E402

ROUNDS = 7


def llvm_seconds(case: seam.Case) -> float:
    report = case.llc("-stop-after=instruction-select", "-time-passes", case.ir(), "-o", os.devnull).stderr
    times = re.findall(r"([\d.]+) \( *[\d.]+%\) +(?:Legalizer|RegBankSelect|InstructionSelect)$", report, re.M)
    return sum(map(float, times))


def weir_seconds(case: seam.Case) -> float:
    report = seam.run("weir", "-time-passes", case.generic(), "-o", os.devnull).stderr
    return float(report.splitlines()[-1].split()[0])


def main() -> None:
    seam.require("llc", "clang")
    with tempfile.TemporaryDirectory() as work:
        sources = sorted((seam.ROOT / "test/amdgpu/kernels").glob("*.cl"))
        cases = [seam.Case(source, "amdgcn-amd-amdhsa", "gfx1030", "-O2", Path(work)) for source in sources]
        count = sum(len(re.findall(r"^ .*\bG_[A-Z]", case.generic().read_text(), re.M)) for case in cases)
        rounds = [[(llvm_seconds(case), weir_seconds(case)) for case in cases] for _ in range(ROUNDS)]
    llvm, weir = (min(sum(pair[side] for pair in times) for times in rounds) * 1e9 / count for side in (0, 1))
    print(f"{len(cases)} OpenCL files for gfx1030, {count} generic instructions; ns for each:")
    print(f"  LLVM 22 GlobalISel  {llvm:6.0f}\n  weir                {weir:6.0f}\n{llvm / weir:.1f} times faster")
    print("These are selection times. From end to end, going through MIR text is slower than a plain llc.")


if __name__ == "__main__":
    seam.use_tools(Path(sys.argv[1]))
    main()
