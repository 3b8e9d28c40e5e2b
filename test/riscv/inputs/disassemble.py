"""Holds encodings to LLVM's disassembler: disassemble.py DUMP.json

Each instruction's `bits` must give what llvm-mc reads as that instruction, with random operands.
"""
import json
import random
import re
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
import seam  # noqa: E402

FEATURES = "-mattr=+m,+a,+d,+zba,+zbb"
ROUNDS = 16
RANGES = {"simm12": (-2048, 2047), "uimm5": (0, 31), "uimm6": (0, 63), "uimm20": (0, 2**20 - 1)}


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


def main() -> None:
    instructions = {item["name"]: item["fields"] for item in json.loads(Path(sys.argv[1]).read_text())["declarations"]
                    if item["kind"] == "instruction" and "bits" in item["fields"] and not item["name"].startswith("Pseudo")}
    with tempfile.TemporaryDirectory() as work:
        print(f"{len(instructions)} encodings, wrong: {' '.join(wrong_encodings(instructions, Path(work))) or 'none'}")


if __name__ == "__main__":
    try:
        main()
    except seam.Failure as failure:
        sys.exit(str(failure))
