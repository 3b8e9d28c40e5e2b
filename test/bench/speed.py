"""Prints the tables of docs/performance.md: speed.py PROGRAMS [TABLE...].

The tables are selection, builds, caller, process, threads, growth, code, waves, footprint and editor.
"""
import os
import re
import resource
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Callable, Iterable, Optional

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))
import program  # noqa: E402
import quality  # noqa: E402
import seam  # noqa: E402
import suites  # noqa: E402
from editor import Editor  # noqa: E402

ROUNDS = 5
LIBRARIES = ["stb_image", "stb_sprintf", "xxhash"]
OTHER_PROGRAMS = ["atomics", "bits", "booleans", "calls", "floats", "integers", "memory", "stb_ds", "switches"]
Rows = Iterable[list[str]]


def instruction_count(case: seam.Case) -> int:
    return len(re.findall(r"^ .*\bG_[A-Z]", case.generic().read_text(), re.M))


def llvm_seconds(case: seam.Case) -> float:
    """Its legalizer, bank selector and instruction selector, without its combiners and analyses."""
    report = case.llc("-stop-after=instruction-select", "-time-passes", case.ir(), "-o", os.devnull).stderr
    times = re.findall(r"([\d.]+) \( *[\d.]+%\) +(?:Legalizer|RegBankSelect|InstructionSelect)$", report, re.M)
    return sum(map(float, times))


def weir_seconds(case: seam.Case) -> float:
    """Everything between reading and printing."""
    report = seam.run("weir", *case.target(), "-time-passes", case.generic(), "-o", os.devnull).stderr
    return float(re.findall(r"([\d.]+) +selection total", report)[0])


def least_seconds(action: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start
    return min(once() for _ in range(ROUNDS))


def run_llc(case: seam.Case, flags: list[str]) -> str:
    return seam.run("llc", case.level, *case.target(), *flags, "-disable-verify", "-filetype=obj", case.ir(),
                    "-o", os.devnull).stderr


def llc_seconds(cases: list[seam.Case], flags: list[str]) -> float:
    """Of the processor, for the user and the system."""
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    for case in cases:
        case.ir()
    start = so_far()
    for case in cases:
        run_llc(case, flags)
    return so_far() - start


def pass_seconds(cases: list[seam.Case], plugin: list[str]) -> float:
    """The plug-in's pass, with all that it takes to come from LLVM's classes and go back to them."""
    reports = "".join(run_llc(case, [*plugin, "-time-passes"]) for case in cases)
    return sum(map(float, re.findall(r"([\d.]+) \( *[\d.]+%\) +weir instruction selection$", reports, re.M)))


def peak_bytes(case: seam.Case) -> int:
    """GNU time starts it, since a child of this process would inherit its peak."""
    command = ["weir", *case.target(), str(case.generic()), "-o", str(case.path(".out.mir"))]
    return 1024 * int(seam.run("time", "-f", "%M", *command).stderr)


def code_bytes(case: seam.Case, *selector: object) -> Optional[int]:
    """None if llc cannot make an object that way."""
    command = ["llc", case.level, *case.target(), *selector, "-filetype=obj", "-o", case.path(".o")]
    if seam.run(*command, check=False).returncode:
        return None
    rows = [line.split() for line in seam.run("llvm-nm", "-S", "--defined-only", case.path(".o")).stdout.splitlines()]
    return sum(int(row[1], 16) for row in rows if len(row) == 4 and row[2] in "tTW")


class Bench:
    def __init__(self, programs: Path, work: Path) -> None:
        self.build, self.work = programs.resolve().parent, work
        self.libclc = cache(lambda: suites.libclc(work))
        self.libraries = cache(lambda: suites.programs(work, LIBRARIES))

    def selection(self) -> Rows:
        yield ["Input", "Generic instructions", "GlobalISel, ns each", "weir, ns each", "Times faster"]
        for name, cases in [("AArch64, C libraries", self.libraries()), ("AMDGPU, libclc", self.libclc()),
                            ("AMDGPU, small kernels", suites.kernels(self.work))]:
            count = sum(map(instruction_count, cases))
            rounds = [[(llvm_seconds(case), weir_seconds(case)) for case in cases] for _ in range(ROUNDS)]
            llvm, weir = (min(sum(pair[side] for pair in times) for times in rounds) * 1e9 / count for side in (0, 1))
            yield [name, f"{count:,}", f"{llvm:,.0f}", f"{weir:,.0f}", f"{llvm / weir:.1f}"]

    def builds(self) -> Rows:
        """The whole of llc, from IR to an object."""
        yield ["Input", "Plain llc, seconds", "With GlobalISel", "With the plug-in", "Selection's share of that"]
        plugin = [f"-load-pass-plugin={self.build / 'lib/weir-llvm.so'}"]
        selectors: list[list[str]] = [[], ["-global-isel", "-global-isel-abort=0"], plugin]
        empty = self.work / "empty.ll"
        empty.write_text("define void @empty() { ret void }\n")
        groups = [(f"AArch64 `{level}`", [case for case in self.libraries() if case.level == level])
                  for level in ("-O0", "-O2")] + [("AMDGPU `-O2`", self.libclc())]
        groups += [(f"{name}, an empty function", [seam.Case(empty, triple, cpu, "-O2", self.work)]) for name, triple, cpu
                   in (("AArch64", "aarch64-linux-gnu", "generic"), ("AMDGPU", suites.HSA, suites.GPU))]
        for name, cases in groups:
            rounds = [[llc_seconds(cases, flags) for flags in selectors]
                      for _ in range(3 if len(cases) > 1 else 10 * ROUNDS)]
            plain, global_isel, ours = (min(seconds[index] for seconds in rounds) for index in range(3))
            yield [name, f"{plain:.3f}", f"{global_isel / plain:.2f}", f"{ours / plain:.2f}",
                   f"{pass_seconds(cases, plugin) / ours:.1%}"]

    def caller(self) -> Rows:
        caller = self.work / "caller"
        seam.run("cc", "-O2", f"-I{seam.ROOT}/runtime/include", seam.ROOT / "test/bench/caller.c",
                 f"-L{self.build}/lib", "-lweir_target_aarch64", "-lweir", "-o", caller)
        building, selecting, reading = map(float, seam.run(caller).stdout.split())
        yield ["Building, ns", "Selecting, ns", "Reading, ns", "All, over selecting"]
        yield [f"{building:.0f}", f"{selecting:.0f}", f"{reading:.0f}",
               f"{(building + selecting + reading) / selecting:.2f}"]

    def process(self) -> Rows:
        case = self.libraries()[1]
        stop = ["-stop-after=instruction-select", "-o", os.devnull]
        yield ["Command", "Seconds"]
        commands: dict[str, Callable[[], object]] = {
            "llc, from IR to the seam": lambda: case.llc("-stop-before=legalizer", case.ir(), "-o", os.devnull),
            "weir, from MIR to MIR": lambda: seam.run("weir", case.generic(), "-o", os.devnull),
            "llc, from MIR to MIR": lambda: case.llc("-start-before=legalizer", case.generic(), *stop),
            "llc, from weir's MIR to an object": lambda: case.llc(
                "-start-after=instruction-select", "-filetype=obj", case.selected(), "-o", os.devnull),
            "llc alone, from IR to an object": lambda: case.llc("-filetype=obj", case.ir(), "-o", os.devnull)}
        for name, action in commands.items():
            yield [name, f"{least_seconds(action):.2f}"]

    def threads(self) -> Rows:
        mir = self.libraries()[1].generic()
        # On a shared machine it takes many rounds to find both cores free at once.
        rounds = [[least_seconds(lambda: seam.run("weir", "-j", count, mir, "-o", os.devnull)) for count in (1, 2)]
                  for _ in range(2 * ROUNDS)]
        one, two = (min(times[side] for times in rounds) for side in (0, 1))
        yield ["`-j 1`, seconds", "`-j 2`, seconds", "Times faster"]
        yield [f"{one:.3f}", f"{two:.3f}", f"{one / two:.1f}"]

    def growth(self) -> Rows:
        yield ["Function", "Generic instructions", "Selected instructions", "ns each", "Bytes each, beyond the text"]
        floor = peak_bytes(suites.one_function(self.work, 3))
        cases = [("Arithmetic", suites.one_function(self.work, steps)) for steps in (10000, 100000)]
        for name, case in cases + [("Waterfalls", suites.many_waterfalls(self.work, count)) for count in (500, 5000)]:
            count, peak, output = instruction_count(case), peak_bytes(case), case.path(".out.mir")
            body = output.read_text().partition("\nbody:")[2]
            selected = len(re.findall(r"^    (?!successors:|liveins:)\S", body, re.M))
            beyond = peak - floor - case.generic().stat().st_size - output.stat().st_size
            seconds = min(weir_seconds(case) for _ in range(ROUNDS))
            most = max(count, selected)
            yield [name, f"{count:,}", f"{selected:,}", f"{seconds * 1e9 / most:.0f}", f"{beyond / most:.0f}"]

    def code(self) -> Rows:
        yield ["Input", "Files", "Bytes", "Of GlobalISel's", "Of SelectionDAG's"]
        for name, cases in [("AArch64, C programs", self.libraries() + suites.programs(self.work, OTHER_PROGRAMS)),
                            ("AMDGPU, kernels", suites.kernels(self.work)),
                            ("AMDGPU, shaders", suites.shaders(self.work)), ("AMDGPU, libclc", self.libclc()),
                            ("AMDGPU, workloads", suites.workloads(self.work))]:
            sizes = []
            for case in cases:
                ours = code_bytes(case, *seam.STRICT, "-start-after=instruction-select", case.selected())
                peers = code_bytes(case, *seam.STRICT, case.ir()), code_bytes(case, "-global-isel=0", case.ir())
                if ours is None:
                    raise seam.Failure(f"llc refuses what weir makes of {case.source}")
                if peers[0] and peers[1]:
                    sizes.append((ours, peers[0], peers[1]))
            total, global_isel, dag = map(sum, zip(*sizes))
            yield [name, f"{len(sizes)} of {len(cases)}", f"{total:,}", f"{total / global_isel:.3f}",
                   f"{total / dag:.3f}"]

    def waves(self) -> Rows:
        yield quality.HEADER
        workloads = suites.workloads(self.work)
        for source in sorted({case.source.stem.partition("-")[0] for case in workloads}):
            yield quality.row(f"`{source}.hip`", [case for case in workloads if case.source.stem.startswith(source)])
        yield quality.row("Kernels", suites.kernels(self.work))
        yield quality.row("Shaders", suites.shaders(self.work))
        yield quality.row("libclc", self.libclc())

    def footprint(self) -> Rows:
        yield ["Part", "Rules", "KB"]
        sections = seam.run("llvm-size", "-A", self.build / "lib/libweir.a").stdout
        text = sum(map(int, re.findall(r"^\.text\S* +(\d+)", sections, re.M)))
        yield ["The core's machine code", "", f"{text / 1000:.0f}"]
        for target in ("aarch64", "amdgpu", "riscv", "spirv"):
            symbols = seam.run("llvm-nm", "-S", self.build / f"lib/libweir_target_{target}.a").stdout
            sizes = {row[3]: int(row[1], 16) for row in map(str.split, symbols.splitlines()) if len(row) == 4}
            selecting = sum(size for name, size in sizes.items() if "meaning" not in name)
            tables = (self.build / f"targets/{target}.c").read_text()
            rules = re.findall(r"\.program = \{.*, (\d+), \d+, \d+\}", tables)[0]
            yield [f"Tables for `{target}`", f"{int(rules):,}", f"{selecting / 1000:.0f}"]

    def editor(self) -> Rows:
        yield ["File", "Edits", "Median, s", "Slowest, s", "MB after 10 edits", "MB after all"]
        name, edits = "targets/amdgpu/integers.wtd", 1000
        file, editor, seconds, megabytes = seam.ROOT / name, Editor("weir-gen"), [], []
        editor.edit(file, file.read_text(), opens=True)
        for number in range(edits):
            start = time.monotonic()
            line = f"combine (G_ADD:s32 $a, {number + 1}) => (G_SUB $a, -{number + 1});"
            editor.edit(file, file.read_text() + (line[:number % len(line)] if number % 4 == 3 else line))
            seconds.append(time.monotonic() - start)
            megabytes.append(editor.megabytes())
        editor.close()
        yield [f"`{name}`", f"{edits:,}", f"{sorted(seconds)[edits // 2]:.2f}", f"{max(seconds):.2f}",
               f"{megabytes[9]:.0f}", f"{megabytes[-1]:.0f}"]


def print_table(name: str, rows: Rows) -> None:
    print(f"\n## {name.capitalize()}\n")
    for index, row in enumerate(rows):
        print("| " + " | ".join(row) + " |" + ("" if index else "\n" + "|---" * len(row) + "|"), flush=True)


def main(programs: Path, names: list[str]) -> None:
    program.require_tools()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(programs, Path(work))
        tables = {table.__name__: table for table in (bench.selection, bench.builds, bench.caller, bench.process,
                                                      bench.threads, bench.growth, bench.code,
                                                      bench.waves, bench.footprint, bench.editor)}
        if not set(names) <= set(tables):
            raise seam.Failure(f"the tables are {', '.join(tables)}")
        for name in names or tables:
            print_table(name, tables[name]())


if __name__ == "__main__":
    try:
        seam.use_tools(Path(sys.argv[1]))
        main(Path(sys.argv[1]), sys.argv[2:])
    except seam.Failure as failure:
        sys.exit(str(failure))
