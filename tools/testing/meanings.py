"""Runs each instruction of a target on a machine, and compares what it does with its meaning.

llc encodes the instructions, and qemu runs them, on edge and random operands. weir-sim then gets the same operands, and
must give the same results and leave the same in memory, in all bits that the meaning defines.
"""
import argparse
import fnmatch
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

import commands
from description import Description, Instruction, Json
from wrappers import Body, Form

# As in driver.c. An address points well into the window.
OPERANDS, WINDOW, BLOCK = 0x10000000, 0x20000400, 256
ADDRESS = WINDOW + 96
FORMS, CANDIDATES, ROUNDS, TRIES_WITH_MEMORY = 3, 40, 18, 40
BATCH, TAG = 400, 77
FRACTION_BITS = {16: 10, 32: 23, 64: 52}


@dataclass
class Round:
    operands: list[int]
    window: bytes
    outcome: bytes = b""  # the results, and then the window


@dataclass
class Subject:
    """A form, and what the machine has made of it."""

    form: Form
    inputs: list[int] = field(default_factory=list)  # the size of each in bits
    results: list[int] = field(default_factory=list)
    text: str = ""
    rounds: list[Round] = field(default_factory=list)

    def uses_memory(self) -> bool:
        return self.form.instruction.has_any("loads", "stores")


@dataclass(frozen=True)
class Bench:
    options: argparse.Namespace
    description: Description
    hints: Json
    work: Path

    def target(self) -> list[str]:
        return commands.target_flags(self.options.triple, self.options.cpu, self.options.features)


# ---- Operands

def element(bits: int, is_float: bool, chance: random.Random) -> int:
    if is_float:
        fraction = FRACTION_BITS[bits]
        middle = (1 << bits - fraction - 2) - 1
        exponent = chance.choice([0, 2 * middle + 1, min(middle + chance.choice([15, 31, 63]), 2 * middle),
                                  *(middle + chance.randint(-4, 4) for _ in range(9))])
        low_bits = chance.choice([0, 1 << fraction - 1, chance.getrandbits(fraction), chance.getrandbits(fraction)])
        return chance.getrandbits(1) << bits - 1 | exponent << fraction | low_bits
    lowest = 1 << bits - 1
    edge = chance.choice([0, 1, -1, lowest, lowest - 1, bits, -bits])
    return chance.choice([edge, chance.randint(-bits - 2, bits + 2), chance.getrandbits(bits)]) % (1 << bits)


def new_round(subject: Subject, number: int, word: int, chance: random.Random) -> Round:
    """Nothing says which operands make the address. Those rounds in which the guess is wrong fault, and are dropped."""
    size, is_float = [(8, False), (16, False), (32, False), (64, False), (16, True), (32, True), (64, True)][number % 7]
    operands = [sum(element(size, is_float, chance) << at for at in range(0, bits, size)) % (1 << bits)
                for bits in subject.inputs]
    window = chance.randbytes(BLOCK)
    words = [index for index, bits in enumerate(subject.inputs) if bits == word]
    if subject.uses_memory() and words:
        found = int.from_bytes(window[ADDRESS - WINDOW:], "little")
        operands = [chance.choice([chance.getrandbits(bits) if bits == word else one, found, chance.randint(-2, 3), chance.randint(0, 3)]) % (1 << bits)
                    for one, bits in zip(operands, subject.inputs)]
        operands[chance.choice(words)] = ADDRESS
    return Round(operands, window)


def candidates(instruction: Instruction, chance: random.Random) -> list[Form]:
    """With memory the immediates stay small, so that the address stays in the window."""
    def number(numbers: range) -> int:
        near = [one * numbers.step for one in range(-2, 4) if one * numbers.step in numbers] or [numbers[0]]
        if instruction.has_any("loads", "stores"):
            return chance.choice(near)
        return chance.choice([chance.choice(near), numbers[-1], chance.choice(numbers), chance.choice(numbers[:64])])

    ranges = [one.numbers for one in instruction.inputs if not one.register_class]
    return [Form(instruction, numbers) for numbers in dict.fromkeys(tuple(map(number, ranges)) for _ in range(CANDIDATES))]


# ---- The machine

def wrap(bench: Bench, form: Form, name: str, ending: str) -> Subject:
    subject, body = Subject(form), Body(bench.description, bench.hints)

    def access(address: int, bits: int, verb: str) -> str:
        return f"{body.pointer(address)} :: ({verb} ({bench.description.type_of(bits)}), align 1)"

    def source(bits: int) -> str:
        address = OPERANDS + sum(subject.inputs) // 8
        subject.inputs.append(bits)
        return body.define(f"_({bench.description.type_of(bits)})", f"G_LOAD {access(address, bits, 'load')}")

    def sink(value: str, bits: int) -> None:
        body.lines.append(f"G_STORE {value}, {access(OPERANDS + BLOCK + sum(subject.results) // 8, bits, 'store')}")
        subject.results.append(bits)

    body.add(form, source, sink)
    subject.text = body.function(name, ending)
    return subject


def accepted(names: list[str], attempt: Callable[[list[str]], "subprocess.CompletedProcess[str]"]) -> list[str]:
    """Those of the functions that a program takes. It is tried again without the ones that it names, or on each half."""
    done = attempt(names) if names else None
    if not done or not done.returncode:
        return names
    named = set(re.findall(r"\bf\d+\b", done.stderr)) & set(names)
    if named or len(names) == 1:
        return accepted([name for name in names if named and name not in named], attempt)
    return accepted(names[:len(names) // 2], attempt) + accepted(names[len(names) // 2:], attempt)


def encode(bench: Bench, subjects: dict[str, Subject], names: list[str]) -> "subprocess.CompletedProcess[str]":
    """Leaves an object file if it succeeds."""
    path = bench.work / f"from_{names[0]}.mir"  # A message with this name must not seem to name the function.
    path.write_text("".join(subjects[name].text for name in names))
    done = commands.run(bench.options.selector, *bench.target(), path, "-o", path.with_suffix(".out"), check=False)
    if not done.returncode:
        done = commands.run("llc", *bench.target(), *bench.options.llc_flag, "-O0", *commands.STRICT, "-x=mir",
                            "-start-after=instruction-select", "-filetype=obj", path.with_suffix(".out"),
                            "-o", path.with_suffix(".new"), check=False)
    if not done.returncode:
        path.with_suffix(".new").rename(path.with_suffix(".o"))
    return done


def run_on_machine(bench: Bench, subjects: dict[str, Subject]) -> None:
    every = list(subjects)
    with ThreadPoolExecutor() as pool:
        parts = pool.map(lambda at: accepted(every[at:at + BATCH], lambda names: encode(bench, subjects, names)),
                         range(0, len(every), BATCH))
    names = [name for part in parts for name in part]
    (bench.work / "table.c").write_text("".join(f"void {name}(void);\n" for name in names) +
                                        f"void (*const functions[])(void) = {{{', '.join(names)}}};\n")
    commands.run("clang", f"--target={bench.options.triple}", "-O1", "-static", "-fuse-ld=lld", "-o", bench.work / "driver",
                 Path(__file__).with_name("driver.c"), bench.work / "table.c", *bench.work.glob("*.o"))
    tries, requests = [], []
    for index, subject in enumerate(subjects[name] for name in names):
        chance = random.Random(str(subject.form))
        for number in range(TRIES_WITH_MEMORY if subject.uses_memory() else ROUNDS):
            tries.append((subject, new_round(subject, number, bench.description.word, chance)))
            operands = b"".join(one.to_bytes(bits // 8, "little") for one, bits in zip(tries[-1][1].operands, subject.inputs))
            requests.append(index.to_bytes(4, "little") + operands.ljust(BLOCK, b"\0") + tries[-1][1].window)
    answers = subprocess.run([*bench.options.emulator.split(), bench.work / "driver"], input=b"".join(requests),
                             stdout=subprocess.PIPE, check=True).stdout
    for (subject, one), at in zip(tries, range(0, len(answers), 1 + 2 * BLOCK)):
        if answers[at] and len(subject.rounds) < (ROUNDS // 3 if subject.uses_memory() else ROUNDS):
            one.outcome = answers[at + 1:at + 1 + 2 * BLOCK]
            subject.rounds.append(one)


# ---- The simulator

def runnable_forms(bench: Bench, instructions: list[Instruction], ending: str) -> dict[str, Subject]:
    """A few forms of each instruction, of those whose immediates have a meaning."""
    forms = [form for one in instructions for form in candidates(one, random.Random(one.name))]
    subjects = {f"f{index}": wrap(bench, form, f"f{index}", ending) for index, form in enumerate(forms)}
    path = bench.work / "all.mir"
    path.write_text("".join(subject.text for subject in subjects.values()))
    done = commands.run(bench.options.simulator, *bench.target(), "--runs=1", "--compare", path, path, check=False)
    if done.returncode not in (0, 1, 3):
        raise commands.Failure(done.stderr[:4000])
    refused = set(re.findall(r"cannot run '(f\d+)'", done.stderr))
    kept: dict[str, list[str]] = {}
    for name in (name for name in subjects if name not in refused):
        kept.setdefault(subjects[name].form.instruction.name, []).append(name)
    return {name: subjects[name] for names in kept.values() for name in names[:FORMS]}


def simulate(bench: Bench, name: str, subject: Subject, ending: str, seed: int = 0) -> list[str]:
    """Gives each result of each round in hexadecimal, with a question mark for a digit that is undefined."""
    body = Body(bench.description, bench.hints)
    window = f"(s{8 * BLOCK}), align 1"
    for one in subject.rounds:
        operands = iter(one.operands)
        if subject.uses_memory():
            contents = body.constant(8 * BLOCK, int.from_bytes(one.window, "little"))
            body.lines.append(f"G_STORE {contents}, {body.pointer(WINDOW)} :: (store {window})")
        body.add(subject.form, lambda bits: body.constant(bits, next(operands)),
                 lambda value, _: body.lines.append(f"G_EFFECT {TAG}, {value}"))
        if subject.uses_memory():
            contents = body.define(f"_(s{8 * BLOCK})", f"G_LOAD {body.pointer(WINDOW)} :: (load {window})")
            body.lines.append(f"G_EFFECT {TAG}, {contents}")
    path = bench.work / f"{name}.sim.mir"
    path.write_text(body.function(name, ending))
    output = commands.run(bench.options.simulator, *bench.target(), f"--seed={seed}", path, check=False).stdout
    return ["".join(word[2:].zfill(8) for word in reversed(words.split())) for words in re.findall(f"effect {TAG} with(.*)", output)]


def difference(bench: Bench, name: str, subject: Subject, ending: str) -> "str | None":
    """Empty if the two agree, and None if nothing was compared. Only what G_OPAQUE gives depends on the seed."""
    values = simulate(bench, name, subject, ending)
    meant, has_compared = iter(values), False
    for one in subject.rounds:
        ends = [sum(subject.results[:index]) // 8 for index in range(len(subject.results) + 1)]
        for part in [one.outcome[start:end] for start, end in zip(ends, ends[1:])] + [one.outcome[BLOCK:]] * subject.uses_memory():
            found = part[::-1].hex()
            expected = next(meant, "?" * len(found))[-len(found):]
            has_compared |= bool(expected.strip("?"))
            if not re.fullmatch(expected.replace("?", "."), found):
                if values != simulate(bench, name, subject, ending, seed=1):
                    return None
                return f"{subject.form} on {' '.join(map(hex, one.operands))} means {expected}, and gives {found}"
    return "" if has_compared else None


# ---- The whole

def last_instruction(bench: Bench) -> str:
    (bench.work / "empty.ll").write_text("define void @f() {\n  ret void\n}\n")
    text = commands.run("llc", *bench.target(), *commands.STRICT, "-stop-before=legalizer", bench.work / "empty.ll", "-o", "-").stdout
    return text.rstrip(". \n").splitlines()[-1].strip()


def compare(bench: Bench) -> bool:
    every = [one for one in bench.description.instructions() if fnmatch.fnmatchcase(one.name, bench.options.only)]
    patterns = [pattern for patterns in bench.hints.get("left out", {}).values() for pattern in patterns]
    wanted = [one for one in every if not any(fnmatch.fnmatchcase(one.name, pattern) for pattern in patterns)
              and all(result.register_class for result in one.results) and (one.results or one.has_any("stores") or one.has_any("defines") > one.has_any("side_effects"))
              and bench.description.target.get("stack_pointer") not in one.listed("defines")]
    ending = last_instruction(bench)
    subjects = runnable_forms(bench, wanted, ending)
    if not subjects:
        raise commands.Failure("there is no instruction that can be run")
    run_on_machine(bench, subjects)
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(lambda name: difference(bench, name, subjects[name], ending), subjects))
    by_name = [(subject.form.instruction.name, outcome) for subject, outcome in zip(subjects.values(), outcomes)]
    compared, wrong = {name for name, outcome in by_name if outcome is not None}, {name: outcome for name, outcome in by_name if outcome}
    print("not compared:", *(one.name for one in every if one.name not in compared))
    print(*wrong.values(), f"{len(compared)} of {len(every)} instructions compared, {len(wrong)} differ", sep="\n")
    return not wrong and 100 * len(compared) >= max(1, bench.options.percent * len(every))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("description", type=Path, help="the root .wtd file")
    parser.add_argument("--triple", required=True)
    parser.add_argument("--cpu", default="")
    parser.add_argument("--features", default="", help="as for -mattr")
    parser.add_argument("--llc-flag", action="append", default=[], help="one more flag for llc")
    parser.add_argument("--emulator", help="the command that runs a program; by default qemu for the triple")
    parser.add_argument("--hints", type=Path, help="a JSON file for flags, tuples and what to leave out")
    parser.add_argument("--percent", type=int, default=0, help="of the instructions that must be compared")
    parser.add_argument("--only", default="*", help="a pattern for the instructions' names")
    parser.add_argument("-I", dest="directories", action="append", default=[])
    for name, default in [("generator", "weir-gen"), ("selector", "weir"), ("simulator", "weir-sim")]:
        parser.add_argument(f"--{name}", default=default, help=f"the program ({default})")
    options = parser.parse_args()
    options.emulator = options.emulator or "qemu-" + options.triple.split("-")[0]
    commands.use_tools(Path(shutil.which(options.selector) or ".").parent)
    commands.require("llc", "clang")
    if not shutil.which(options.emulator.split()[0]):
        print(f"skipped: {options.emulator} is not installed")
        return commands.SKIPPED
    dump = commands.run(options.generator, *(f"-I{one}" for one in options.directories), "--dump-json", options.description)
    hints = json.loads(options.hints.read_text(encoding="utf-8-sig")) if options.hints else {}
    with tempfile.TemporaryDirectory() as work:
        return not compare(Bench(options, Description(json.loads(dump.stdout)), hints, Path(work)))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except commands.Failure as failure:
        sys.exit(str(failure))
