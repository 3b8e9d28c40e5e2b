"""Holds the meanings in the tables of NEON to qemu: meanings.py DUMP.json

Each form of each intrinsic gets a generic function that applies it to several sets of constants, and returns a hash of
the results. weir-sim runs that function by its meaning, and qemu runs what weir selects for it.
"""
import json
import random
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
import program  # noqa: E402
import seam  # noqa: E402

TARGET = ["-mtriple=aarch64-linux-gnu", "-mcpu=grace"]
ROUNDS = 8
FRACTION_BITS = {16: 10, 32: 23, 64: 52}


@dataclass(frozen=True)
class Type:
    length: int
    element: int

    @staticmethod
    def named(name: str) -> "Type":
        length, element = re.fullmatch(r"(?:v(\d+))?s(\d+)", name).groups()
        return Type(int(length or 1), int(element))

    @property
    def bits(self) -> int:
        return self.length * self.element

    def __str__(self) -> str:
        return f"<{self.length} x s{self.element}>" if self.length > 1 else f"s{self.element}"


@dataclass
class Form:
    intrinsic: str
    result: Type
    inputs: list  # None stands for an immediate
    on_floats: bool


def forms_in(dump: dict) -> list[Form]:
    known = {rule["name"] for rule in dump["rules"] if rule["kind"] == "means" and "G_OPAQUE" not in json.dumps(rule)}
    forms = []
    for rule in dump["rules"]:
        name = rule["name"]
        is_complex = re.search("vcadd|vcmla", name)
        if rule["kind"] == "select" and name in known and (rule["file"].endswith("intrinsic-forms.wtd") or is_complex):
            head, *operands = rule["pattern"]["parts"]
            result = Type.named(head["parts"][1])
            inputs = [None if operand == "$n" else result if isinstance(operand, str)
                      else Type.named(operand["parts"][0]) for operand in operands]
            forms.append(Form(name, result, inputs, bool(re.search(r"neon\.(f|vcvtfp|vcadd|vcmla)", name))))
    return forms


def element(bits: int, is_float: bool, chance: random.Random) -> int:
    """Floats are finite and not large, since the simulator leaves the bits of a NaN open."""
    if is_float:
        fraction = FRACTION_BITS[bits]
        exponent = (1 << bits - fraction - 2) + chance.randint(-4, 4 if bits == 16 else chance.choice([4, 35]))
        return chance.getrandbits(1) << bits - 1 | exponent << fraction | chance.getrandbits(fraction)
    lowest = 1 << bits - 1
    edge = chance.choice([0, 1, -1, lowest, lowest - 1, bits, -bits])
    return chance.choice([edge, chance.randint(-bits - 2, bits + 2), chance.getrandbits(bits)]) % (1 << bits)


def function(name: str, form: Form, chance: random.Random) -> str:
    lines = []

    def value(kind: object, text: str) -> str:
        lines.append(f"%{len(lines)}:_({kind}) = {text}")
        return f"%{len(lines) - 1}"

    def constant(bits: int, number: int) -> str:
        return value(f"s{bits}", f"G_CONSTANT i{bits} {number - (number >> bits - 1 << bits)}")

    def operand(kind: Type) -> str:
        if kind is None:
            return str(chance.randint(1, form.result.element - 1))
        parts = [constant(kind.element, element(kind.element, form.on_floats, chance)) for _ in range(kind.length)]
        return value(kind, f"G_BUILD_VECTOR {', '.join(parts)}") if kind.length > 1 else parts[0]

    digest, factor = constant(64, 0), constant(64, 1099511628211)
    for _ in range(ROUNDS):
        result = value(form.result, f"G_INTRINSIC intrinsic({form.intrinsic}), {', '.join(map(operand, form.inputs))}")
        bits = form.result.bits
        whole = value(f"s{bits}", f"G_BITCAST {result}") if form.result.length > 1 else result
        words = ([value("s64", f"G_EXTRACT {whole}, {at}") for at in (0, 64)] if bits == 128
                 else [whole if bits == 64 else value("s64", f"G_ZEXT {whole}")])
        for word in words:
            product = value("s64", f"G_MUL {value('s64', f'G_XOR {digest}, {word}')}, {factor}")
            digest = value("s64", f"G_ROTR {product}, {constant(64, 29)}")
    body = "".join(f"    {line}\n" for line in [*lines, f"$x0 = COPY {digest}", "RET_ReallyLR implicit $x0"])
    return f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{body}...\n"


def emulated(functions: dict[str, str], work: Path) -> list[int]:
    (work / "all.mir").write_text("".join(functions.values()))
    seam.run("weir", *TARGET, work / "all.mir", "-o", work / "selected.mir")
    seam.run("llc", *TARGET, "-O0", *seam.STRICT, "-start-after=instruction-select", "-verify-machineinstrs",
             "-filetype=obj", work / "selected.mir", "-o", work / "all.o")
    calls = "".join(f'  unsigned long {name}(void);\n  printf("%lu\\n", {name}());\n' for name in functions)
    (work / "main.c").write_text(f"#include <stdio.h>\nint main(void) {{\n{calls}}}\n")
    program.link(work / "exe", "-static", work / "main.c", work / "all.o")
    return [int(line) for line in program.emulate(work / "exe").split()]


def simulated(text: str, work: Path) -> int:
    (work / "one.mir").write_text(text)
    low, high = re.findall(r"0x\w+", seam.run("weir-sim", *TARGET, work / "one.mir").stdout)
    return int(high, 16) << 32 | int(low, 16)


def main() -> None:
    program.require_tools()
    forms = forms_in(json.loads(Path(sys.argv[1]).read_text()))
    functions = {f"f{index}": function(f"f{index}", form, random.Random(index)) for index, form in enumerate(forms)}
    with tempfile.TemporaryDirectory() as name:
        results = zip(forms, functions.values(), emulated(functions, Path(name)), strict=True)
        wrong = [form for form, text, result in results if simulated(text, Path(name)) != result]
    for form in wrong:
        print(f"{form.intrinsic} differs for {form.result}")
    print(f"{len(forms)} forms, {len(wrong)} differ")


if __name__ == "__main__":
    try:
        main()
    except seam.Failure as failure:
        sys.exit(str(failure))
