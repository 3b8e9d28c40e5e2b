"""What meanings.py needs to know of a target, from `weir-gen --dump-json`."""
import re
from dataclasses import dataclass
from typing import Any

Json = Any


def flat(value: Json) -> list[Json]:
    if isinstance(value, list):
        return [item for part in value for item in flat(part)]
    return [] if value is None else [value]


@dataclass(frozen=True)
class Operand:
    name: str
    register_class: str  # empty for an immediate
    numbers: range


@dataclass(frozen=True)
class Instruction:
    name: str
    fields: dict[str, Json]
    results: list[Operand]
    inputs: list[Operand]

    def listed(self, field: str) -> list[Json]:
        return flat(self.fields.get(field))

    def has_any(self, *flags: str) -> bool:
        return any(self.fields.get(flag) for flag in flags)


class Description:
    def __init__(self, dump: Json):
        self.declarations = {one["name"]: one for one in dump["declarations"] if one["kind"] != "target"}
        self.target = next(one["fields"] for one in dump["declarations"] if one["kind"] == "target")
        self.word: int = self.target["word"]

    def kind_of(self, name: Json) -> str:
        return str(self.declarations.get(name, {}).get("kind", "")) if isinstance(name, str) else ""

    def bits_of(self, name: str) -> int:
        """Of a register or a class."""
        fields = self.declarations[name]["fields"]
        if "bits" in fields:
            return int(fields["bits"])
        if "parts" in fields:
            return sum(map(self.bits_of, flat(fields["parts"])))
        if "tuple" in fields:
            return self.bits_of(fields["tuple"]) * int(fields["count"])
        return self.bits_of(flat(fields["value"])[0])

    def type_of(self, bits: int) -> str:
        """A type of this size that registers hold, as MIR writes it."""
        for name in flat(self.target["types"]):
            found = re.fullmatch(r"(?:v(\d+))?s(\d+)", name)
            if found and int(found[1] or 1) * int(found[2]) == bits:
                return f"<{found[1]} x s{found[2]}>" if found[1] else found[0]
        return f"s{bits}"

    def operand(self, written: Json) -> Operand:
        """An immediate with no declared range gets its default, or else small numbers."""
        kind, name = (written["parts"][0] if written["kind"] == "named" else written)["parts"][-2:]
        fields = self.declarations[kind]["fields"] if self.kind_of(kind) == "operand" else {}
        classes = [one for one in [kind, *flat(fields.get("value"))] if self.kind_of(one) == "regclass"]
        default = written["parts"][-1] if written["kind"] == "named" else None
        if kind == "imm" and isinstance(default, int):
            return Operand(name, "", range(default, default + 1))
        scale = fields.get("scale", 1)
        highest = scale << (fields["signed"] - 1 if "signed" in fields else fields.get("unsigned", 4))
        return Operand(name, classes[0] if classes else "", range(-highest * ("signed" in fields), highest, scale))

    def instructions(self) -> list[Instruction]:
        """Those that have a meaning, and are no branch or call."""
        found = []
        for name, declaration in self.declarations.items():
            fields = declaration["fields"]
            if declaration["kind"] == "instruction" and "means" in fields:
                results, inputs = ([self.operand(one) for one in flat(fields.get(side)) if one["kind"] != "rest"]
                                   for side in ("outs", "ins"))
                found.append(Instruction(name, fields, results, inputs))
        return [one for one in found if not one.has_any("terminator", "calls", "returns")]
