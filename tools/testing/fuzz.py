"""Selects random functions, and checks each with llc's verifier and back end and in weir-sim.

A function follows from its seed alone, and so do its processor and level of optimisation. The first failures of each
kind are shrunk. Each is saved as an IR file, which is a test as it stands.
"""
import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional

import commands
from random_functions import Setting, make_function, module_of
from statements import Function, smaller_bodies

BATCH = 25  # functions in a file, since starting llc takes longer than compiling one
NO_INPUT = "llc to MIR"


@dataclass(frozen=True)
class Target:
    name: str
    triples: tuple[str, ...]
    cpus: tuple[str, ...]
    features: str = ""


GPUS = ("gfx803", "gfx900", "gfx1030", "gfx1030+wave64", "gfx1101")
TARGETS = {target.name: target for target in [Target("amdgpu", ("amdgcn-amd-amdpal", "amdgcn-amd-amdhsa"), GPUS),
                                              Target("aarch64", ("aarch64-linux-gnu",), ("generic",))]}


@dataclass(frozen=True)
class Fault:
    step: str
    message: str

    def kind(self) -> str:
        """What stays the same while a function shrinks."""
        lines = self.message.splitlines() or [""]
        line = next((line for line in lines if re.search("error|ERROR|Bad machine|Running pass '[^F]", line)), lines[0])
        return self.step + ": " + re.sub(r"\S*/\S*|\d+", "", line)[:150]


@dataclass(frozen=True)
class Finding:
    setting: Setting
    function: Function
    fault: Fault


def setting_for(target: Target, seed: int) -> Setting:
    rng = random.Random(seed // BATCH)
    level = rng.choice(["-O2", "-O2", "-O2", "-O0"])
    is_thorough = seed // BATCH % 4 == 0
    cpu = target.cpus[seed // BATCH % len(target.cpus)]
    return Setting(rng.choice(target.triples), cpu, level, is_thorough, target.features)


def check(setting: Setting, functions: list[Function], work: Path, last_step: str = "") -> Optional[Fault]:
    """Leaves the functions in SSA form in work/in.ll."""
    (work / "slots.ll").write_text(module_of(setting, functions))
    target = commands.target_flags(setting.triple, setting.cpu, setting.features)
    selector, simulator = os.environ["WEIR_SELECTOR"], os.environ["WEIR_SIMULATOR"]
    llc = ["llc", setting.level, *target, *commands.STRICT]
    # llc always verifies what it reads. To do so after each of its passes too takes longer than all else together.
    verifying = ["-verify-machineinstrs"] * setting.is_thorough
    steps = {"opt": ["opt", "-S", "-passes=mem2reg,adce", "slots.ll", "-o", "in.ll"],
             NO_INPUT: [*llc, "-stop-before=legalizer", "in.ll", "-o", "in.mir"],
             "weir": [selector, *target, "-verify-machineinstrs", "in.mir", "-o", "out.mir"],
             "weir-sim": [simulator, *target, "--runs=10", "--compare", "in.mir", "out.mir"],
             "weir without caches": ["env", "WEIR_NO_CACHES=1", selector, *target, "in.mir", "-o", "plain.mir"],
             "the caches": ["cmp", "out.mir", "plain.mir"],
             "llc from MIR": [*llc, "-start-after=instruction-select", *verifying, "-filetype=null", "out.mir"]}
    for step, command in steps.items():
        try:
            done = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace", timeout=120,
                                  check=False, env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"})
        except subprocess.TimeoutExpired:
            return Fault(step, "no answer in two minutes")
        if done.returncode:
            verdict = done.stderr.find("*** Bad machine")
            return Fault(step, done.stderr[max(verdict, 0):] or f"exit {done.returncode}")
        if step == last_step:
            break
    return None


def find_faults(setting: Setting, functions: list[Function], work: Path) -> list[Finding]:
    """Tries alone the functions that a message names, or else each half."""
    fault = check(setting, functions, work) if functions else None
    if not fault or len(functions) == 1:
        return [Finding(setting, functions[0], fault)] if fault else []
    named = [one for one in functions if re.search(rf"\b{one.name}\b", fault.message)]
    parts = [[one] for one in named] + [[one for one in functions if one not in named]]
    if not named:
        parts = [functions[:len(functions) // 2], functions[len(functions) // 2:]]
    return [finding for part in parts for finding in find_faults(setting, part, work)]


def run_batch(target: Target, seeds: range) -> list[Finding]:
    setting = setting_for(target, seeds[0])
    with tempfile.TemporaryDirectory() as work:
        return find_faults(setting, [make_function(seed, setting) for seed in seeds], Path(work))


def shrink(finding: Finding, work: Path) -> Finding:
    """Takes each cut that keeps the kind of fault, and goes on from the same place, until a whole pass finds none."""
    at, has_shrunk = 0, False
    while True:
        bodies = list(smaller_bodies(finding.function.body))
        if at >= len(bodies):
            if not has_shrunk:
                return finding
            at, has_shrunk = 0, False
            continue
        smaller = replace(finding.function, body=bodies[at])
        fault = check(finding.setting, [smaller], work, finding.fault.step)
        if fault and fault.kind() == finding.fault.kind():
            finding, has_shrunk = Finding(finding.setting, smaller, fault), True
        else:
            at += 1


def save(finding: Finding, folder: Path, shrinks: bool) -> Path:
    setting = finding.setting
    with tempfile.TemporaryDirectory() as work:
        if shrinks and finding.fault.step != "opt":
            finding = shrink(finding, Path(work))
        check(setting, [finding.function], Path(work), "opt")
        text = Path(work, "slots.ll" if finding.fault.step == "opt" else "in.ll").read_text()
    text = re.sub(r"^(;|source_filename|target|attributes|declare).*\n|(?<=\)) #\d+| +; preds.*", "", text, flags=re.M)
    notes = "".join(f"; {line[:200]}\n" for line in finding.fault.message.splitlines()[:8])
    path = folder / f"{finding.function.name}.ll"
    folder.mkdir(parents=True, exist_ok=True)
    header = f"; cpus: {setting.cpu}\n; triple: {setting.triple}\n; level: {setting.level}\n"
    path.write_text(f"{header}{notes}{text.strip()}\n")
    return path


def batches(first: int, count: int) -> list[range]:
    starts = [first, *range(first - first % BATCH + BATCH, first + count, BATCH), first + count]
    return [range(start, end) for start, end in zip(starts, starts[1:])]


def fuzz(target: Target, options: argparse.Namespace) -> bool:
    done = failed = skipped = 0
    kinds: dict[str, int] = {}
    start, parts = time.monotonic(), batches(options.seed, options.count)
    clear = "\r\033[K" * sys.stderr.isatty()
    with ProcessPoolExecutor(options.jobs) as pool:
        for seeds, findings in zip(parts, pool.map(run_batch, [target] * len(parts), parts)):
            for finding in findings:
                kind = finding.fault.kind()
                kinds[kind] = kinds.get(kind, 0) + 1
                skipped += finding.fault.step == NO_INPUT
                failed += finding.fault.step != NO_INPUT
                if finding.fault.step != NO_INPUT:
                    path = save(finding, options.keep / target.name, kinds[kind] <= options.shrink)
                    print(f"{clear}{path}: {finding.setting.cpu} {finding.setting.level}: {kind}", flush=True)
            done += len(seeds)
            if clear or done // 1000 > (done - len(seeds)) // 1000:
                left = (time.monotonic() - start) * (options.count - done) / done
                print(f"{clear}{target.name}: {done} of {options.count}, {failed} failed, about {left:.0f} s left",
                      end="" if clear else "\n", file=sys.stderr, flush=True)
    print(clear, end="", file=sys.stderr, flush=True)
    print(f"{target.name}: {done - skipped - failed} of {done - skipped} random functions passed"
          + f"; llc could not make MIR of {skipped} more" * bool(skipped))
    return not failed and done > skipped


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run fuzz", description=__doc__)
    parser.add_argument("--target", choices=TARGETS, help="by default, one after the other")
    parser.add_argument("--triple", help="of a target of your own, in place of --target")
    parser.add_argument("--cpu", default="", help="its processor")
    parser.add_argument("--features", default="", help="as for -mattr")
    parser.add_argument("--selector", default="weir", help="the program that has the target (weir)")
    parser.add_argument("--simulator", default="weir-sim", help="and its simulator (weir-sim)")
    parser.add_argument("--count", type=positive, default=20000, help="functions for each target (20000)")
    parser.add_argument("--seed", type=int, default=0, help="of the first function (0)")
    parser.add_argument("--jobs", type=positive, default=os.cpu_count(), help="processes (one a core)")
    parser.add_argument("--shrink", type=int, default=3, help="how many failures of each kind to shrink (3)")
    parser.add_argument("--keep", type=Path, default=Path("build/fuzz"), help="where failures go (build/fuzz)")
    parser.add_argument("--bin", type=Path, help="where weir and weir-sim are; by default on the path, or in build/bin")
    options = parser.parse_args()
    commands.use_tools(options.bin or Path(shutil.which(options.selector) or "build/bin/weir").parent)
    commands.require("llc", "opt")
    os.environ.update(WEIR_SELECTOR=options.selector, WEIR_SIMULATOR=options.simulator)
    targets = [TARGETS[options.target]] if options.target else list(TARGETS.values())
    if options.triple:
        targets = [Target(options.triple, (options.triple,), (options.cpu,), options.features)]
    return not all([fuzz(target, options) for target in targets])


if __name__ == "__main__":
    sys.exit(main())
