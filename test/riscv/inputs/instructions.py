"""Holds the declarations of instructions to other tools: instructions.py DUMP.json

Encodings: each instruction's `bits` must give what llvm-mc reads as that instruction, with random operands.
Meanings: each one that only computes is applied to constants in a function that returns a hash of the results. weir-sim
runs that function by the meaning, and qemu runs the instruction.
"""
import json
import random
import re
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import machine
import seam

FEATURES = "-mattr=+m,+a,+d,+zba,+zbb"
TARGET = ["-mtriple=riscv64-linux-gnu", "-mcpu=generic-rv64", FEATURES]
ROUNDS = 16
EDGES = [0, 1, -1, 31, 32, 63, 64, 0x80, 0x8000, 2**31 - 1, 2**31, -2**31, 2**32 - 1, 2**63 - 1, -2**63]
RANGES = {"simm12": (-2048, 2047), "uimm5": (0, 31), "uimm6": (0, 63), "uimm20": (0, 2**20 - 1)}
FLOATS = {"fpr32": ("W", "<f", "<i"), "fpr64": ("D", "<d", "<q")}


def flattened(items: object) -> Iterator:
    if isinstance(items, list):
        for item in items:
            yield from flattened(item)
    else:
        yield items


def operands(fields: dict, side: str) -> list[tuple]:
    """The kind, the name and the default of each."""
    return [(*item["parts"][0]["parts"], item["parts"][1]) if item["kind"] == "named" else (*item["parts"], None)
            for item in flattened(fields.get(side, [])) if item["kind"] in ("named", "qualified")]


# ---- Encodings

def encoded(fields: dict, numbers: dict[str, int]) -> int:
    word = 0
    for field in flattened(fields["bits"]):
        places, source = list(flattened(field["parts"][0])), field["parts"][1]
        name, shift = source["parts"] if isinstance(source, dict) else (source, 0)
        word |= ((numbers.get(name, name) >> shift) & ((1 << len(places)) - 1)) << places[0]
    return word


def sample(name: str, fields: dict, chance: random.Random) -> tuple[int, list[str]]:
    """A word, and the name and the operands that a disassembler should find in it."""
    numbers, shown = {}, [name]
    for kind, operand, _ in operands(fields, "outs") + operands(fields, "ins"):
        reach = 2**19 if name == "JAL" else 2**11
        is_target = operand == "$target"
        numbers[operand] = (2 * chance.randrange(-reach, reach) if is_target
                            else chance.randint(*RANGES.get(kind, (0, 31) if kind == "gpr" else (1, 15))))
        shown.append(f"{'X' * (kind == 'gpr')}{numbers[operand]}")
    return encoded(fields, numbers), shown


def wrong_encodings(instructions: dict[str, dict], work: Path) -> list[str]:
    chance = random.Random(0)
    samples = [sample(name, fields, chance) for name, fields in instructions.items() for _ in range(ROUNDS)]
    (work / "bytes").write_text("".join(" ".join(map(hex, struct.pack("<I", word))) + "\n" for word, _ in samples))
    listing = seam.run("llvm-mc", "-triple=riscv64", FEATURES, "--disassemble", "--show-inst", work / "bytes").stdout
    found = [re.findall(r"(?:^\d+ |Reg:|Imm:)(-?\w+)", text) for text in listing.split("<MCInst #")[1:]]
    return sorted({shown[0] for (_, shown), seen in zip(samples, found, strict=True) if shown != seen})


# ---- Meanings

def exercise(name: str, fields: dict, chance: random.Random) -> str:
    lines: list[str] = []

    def value(kind: str, text: str) -> str:
        lines.append(f"%{len(lines)}:{kind} = {text}")
        return f"%{len(lines) - 1}"

    def constant(number: int) -> str:
        return value("gpr(s64)", f"G_CONSTANT i64 {number}")

    def operand(kind: str, default: object) -> str:
        if default is not None or kind in RANGES:
            return str(default if default is not None else chance.randint(*RANGES[kind]))
        if kind in FLOATS:
            # Finite, since the simulator leaves the bits of a NaN open.
            letter, real, integer = FLOATS[kind]
            number = chance.choice([1.5, chance.uniform(0.1, 9), chance.uniform(1, 2**33), chance.uniform(1, 2**65)])
            number *= 1 if name.startswith("FSQRT") else chance.choice([1, -1])
            return value(kind, f"FMV_{letter}_X {constant(struct.unpack(integer, struct.pack(real, number))[0])}")
        number = chance.getrandbits(64) - 2**63
        return constant(number if name.startswith(("DIV", "REM")) else chance.choice([number, chance.choice(EDGES)]))

    digest, factor = constant(0), constant(1099511628211)
    kind = operands(fields, "outs")[0][0]
    for _ in range(ROUNDS):
        inputs = ", ".join(operand(kind, default) for kind, _, default in operands(fields, "ins"))
        result = value(kind, f"{name} {inputs}{', implicit $frm' * ('uses' in fields)}")
        word = value("gpr", f"FMV_X_{FLOATS[kind][0]} {result}") if kind in FLOATS else result
        product = value("gpr", f"MUL {value('gpr', f'XOR {digest}, {word}')}, {factor}")
        digest = value("gpr", f"RORI {product}, 29")
    body = "".join(f"    {line}\n" for line in [*lines, f"$x10 = COPY {digest}", "PseudoRET implicit $x10"])
    return f"---\nname: test_{name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{body}...\n"


def simulated(text: str, work: Path) -> int:
    (work / "one.mir").write_text(text)
    low, high = re.findall(r"0x\w+", seam.run("weir-sim", *TARGET, work / "one.mir").stdout)
    return int(high, 16) << 32 | int(low, 16)


def wrong_meanings(instructions: dict[str, dict], work: Path) -> list[str]:
    functions = {name: exercise(name, fields, random.Random(name)) for name, fields in instructions.items()}
    (work / "generic.mir").write_text("".join(functions.values()))
    seam.run("weir", *TARGET, work / "generic.mir", "-o", work / "selected.mir")
    seam.run("llc", *TARGET, "-O0", *seam.STRICT, "-start-after=instruction-select", "-verify-machineinstrs",
             "-filetype=obj", work / "selected.mir", "-o", work / "all.o")
    calls = "".join(f'  unsigned long test_{name}(void);\n  printf("%lu\\n", test_{name}());\n' for name in functions)
    (work / "main.c").write_text(f"#include <stdio.h>\nint main(void) {{\n{calls}}}\n")
    results = machine.emulate(machine.link(work / "exe", "-static", work / "main.c", work / "all.o")).split()
    return [name for (name, text), result in zip(functions.items(), results, strict=True)
            if simulated(text, work) != int(result)]


def is_encoded(name: str, fields: dict) -> bool:
    return "bits" in fields and not name.startswith("Pseudo")


def only_computes(name: str, fields: dict) -> bool:
    kinds = {kind for kind, _, default in operands(fields, "ins") if default is None}
    has_effects = {"loads", "stores", "side_effects"} & set(fields) or '"error"' in json.dumps(fields)
    return bool(fields.get("outs")) and not has_effects and kinds <= {"gpr", *RANGES, *FLOATS}


def main() -> None:
    machine.require_tools()
    instructions = {item["name"]: item["fields"] for item in json.loads(Path(sys.argv[1]).read_text())["declarations"]
                    if item["kind"] == "instruction" and "targets/riscv/" in item["file"]}
    checks = [("encodings", is_encoded, wrong_encodings), ("meanings", only_computes, wrong_meanings)]
    with tempfile.TemporaryDirectory() as work:
        for subject, applies, find_wrong in checks:
            chosen = {name: fields for name, fields in instructions.items() if applies(name, fields)}
            print(f"{len(chosen)} {subject}, wrong: {' '.join(find_wrong(chosen, Path(work))) or 'none'}")


if __name__ == "__main__":
    try:
        main()
    except seam.Failure as failure:
        sys.exit(str(failure))
