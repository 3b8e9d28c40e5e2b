"""MIR that gives one instruction its operands and takes its results."""
import itertools
from dataclasses import dataclass, field
from typing import Callable

from description import Description, Instruction, Json


@dataclass(frozen=True)
class Form:
    """An instruction with a number for each of its immediates."""

    instruction: Instruction
    numbers: tuple[int, ...]

    def __str__(self) -> str:
        return " ".join([self.instruction.name, *map(str, self.numbers)])


@dataclass
class Body:
    description: Description
    hints: Json
    lines: list[str] = field(default_factory=list)
    counter: "itertools.count[int]" = field(default_factory=itertools.count)

    def define(self, kind: str, text: str) -> str:
        name = f"%{next(self.counter)}"
        self.lines.append(f"{name}:{kind} = {text}")
        return name

    def constant(self, bits: int, number: int) -> str:
        return self.define(f"_(s{bits})", f"G_CONSTANT i{bits} {number - (number >> bits - 1 << bits)}")

    def pointer(self, address: int) -> str:
        return self.define("_(p0)", f"G_INTTOPTR {self.constant(self.description.word, address)}")

    def input(self, register_class: str, source: Callable[[int], str]) -> str:
        part, *subregisters = self.hints.get("tuples", {}).get(register_class, [register_class])
        if not subregisters:
            return self.define(register_class, f"COPY {source(self.description.bits_of(register_class))}")
        parts = [f"{self.input(part, source)}, %subreg.{name}" for name in subregisters]
        return self.define(register_class, f"REG_SEQUENCE {', '.join(parts)}")

    def output(self, register_class: str, value: str, sink: Callable[[str, int], None]) -> None:
        part, *subregisters = self.hints.get("tuples", {}).get(register_class, [register_class])
        bits = self.description.bits_of(part)
        for whole in [self.define(part, f"COPY {value}.{name}") for name in subregisters] or [value]:
            sink(self.define(f"_({self.description.type_of(bits)})", f"COPY {whole}"), bits)

    def hinted(self, registers: list[str]) -> list[Json]:
        return [hint for name, hint in self.hints.get("registers", {}).items() if name in registers]

    def add(self, form: Form, source: Callable[[int], str], sink: Callable[[str, int], None]) -> None:
        """`source` gives a value of so many bits, and `sink` takes one with its size."""
        instruction, numbers = form.instruction, iter(form.numbers)
        operands = [self.input(one.register_class, source) if one.register_class else str(next(numbers))
                    for one in instruction.inputs]
        for hint in self.hinted(instruction.listed("uses")):
            values = [self.input(hint["class"], source) for _ in range(hint["write"].count("{}"))]
            self.define(hint["class"], hint["write"].format(*values))
        for kind, flag in [("defines", "implicit-def"), ("clobbers", "implicit-def dead"), ("uses", "implicit")]:
            operands += [f"{flag} ${name[1:]}" for name in instruction.listed(kind)]
        results = [(f"%{next(self.counter)}", one.register_class) for one in instruction.results]
        written = ["early-clobber " * (one.name in instruction.listed("early_clobber")) + ":".join(result)
                   for one, result in zip(instruction.results, results)]
        self.lines.append(f"{', '.join(written)}{' = ' * bool(written)}{instruction.name} {', '.join(operands)}")
        for hint in self.hinted(instruction.listed("defines")):
            results += [(self.define(hint["class"], text), hint["class"]) for text in hint["read"]]
        for value, register_class in results:
            self.output(register_class, value, sink)

    def function(self, name: str, ending: str) -> str:
        lines = "".join(f"    {line}\n" for line in [*self.lines, ending])
        return f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{lines}...\n"
