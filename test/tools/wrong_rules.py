"""Corrupts or deletes one rule at a time, and counts how often weir-gen notices: wrong_rules.py COUNT PERCENT.

A rule is deleted only if, by --dump-json, it is the only one of its kind with no guard that could fit its case. It is
corrupted only where that changes what it computes.
"""
import hashlib
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import seam

SEED = 1
PROCESSORS = {"amdgpu": "gfx900", "aarch64": "generic"}
ORDER_MATTERS = r"G_(SUB|SHL|LSHR|ASHR|[US]DIV|FSUB|FDIV|FSH[LR]|SELECT|USUBSAT|[US]BFX)\b"
SIGNS = [("G_ZEXT", "G_SEXT"), ("G_LSHR", "G_ASHR"), ("G_UMIN", "G_SMIN"), ("G_UMAX", "G_SMAX"), ("G_UMULH", "G_SMULH"),
         ("G_UITOFP", "G_SITOFP"), ("zero_bits", "sign_bits"), ("S_BFE_U32", "S_BFE_I32"), ("S_MIN_U32", "S_MIN_I32"),
         ("V_BFE_U32", "V_BFE_I32"), ("S_LSHR_B32", "S_ASHR_I32"), ("UBFM", "SBFM"), ("ult", "slt"), ("ugt", "sgt")]

Rule = dict[str, Any]


@dataclass(frozen=True)
class Mutant:
    target: str
    file: str
    line: int
    text: str
    kind: str


def may_overlap(a: Rule, b: Rule) -> bool:
    return all(set(keys) & set(b["tests"].get(test, keys)) for test, keys in a["tests"].items())


def is_only_cover(rule: Rule, rules: list[Rule]) -> bool:
    if rule["kind"] not in ("select", "assign") or rule["guarded"] or any("feature" in test for test in rule["tests"]):
        return False
    return not any(other is not rule and (other["kind"], other["name"]) == (rule["kind"], rule["name"])
                   and not other["guarded"] and may_overlap(rule, other) for other in rules)


def corruptions(line: str, opcodes: str) -> Iterator[tuple[str, str]]:
    """Other right sides for a rule that is written on one line."""
    left, _, right = line.partition("=>")
    swapped = re.sub(r"(\$\w+), (\$\w+)\);$", r"\2, \1);", right, count=1)
    if swapped != right and re.search(ORDER_MATTERS, opcodes) and not re.search(r"G_(ADD|AND|OR|XOR|MUL)\b", right):
        yield "operands swapped", f"{left}=>{swapped}"
    for pair in SIGNS:
        for old, new in (pair, pair[::-1]):
            if re.search(rf"\b{old}", right) and not (old.endswith("EXT") and "is_nonzero" in right):
                yield "other sign", left + "=>" + re.sub(rf"\b{old}", new, right, count=1)
    for number in re.finditer(r"(?<=[ (])(0x[0-9a-f]+|\d+)(?=[,);])", right):
        if re.search(r"!sext\([^,]*, $", right[:number.start()]):
            continue  # this only changes how the same bits are written
        yield "off by one", f"{left}=>{right[:number.start()]}{int(number[0], 0) + 1}{right[number.end():]}"


def mutants_of(target: str, folder: Path) -> list[Mutant]:
    dump = seam.run("weir-gen", "-I", folder, "--dump-json", folder / target / f"{target}.wtd").stdout
    rules = [rule for rule in json.loads(dump)["rules"] if rule["kind"] not in ("means", "legalize", "uniformity")]
    by_line: dict[tuple[str, int], list[Rule]] = {}
    for rule in rules:
        by_line.setdefault((rule["file"], rule["line"]), []).append(rule)
    found = []
    for (file, number), group in sorted(by_line.items()):
        line = Path(file).read_text().splitlines()[number - 1]
        opcodes = " ".join(rule["name"] for rule in group)
        is_whole = re.fullmatch(r"\s*(select|assign|expand|lower|combine|adapt) \(.*=>.*;", line)
        if not is_whole or "!error" in line or Path(file).parent.name != target:
            continue
        if all(is_only_cover(rule, rules) for rule in group):
            found.append(Mutant(target, file, number, "{ }", "deleted"))
        if group[0]["kind"] != "assign" and "G_IMPLICIT_DEF" not in line:
            found += [Mutant(target, file, number, text, kind) for kind, text in corruptions(line, opcodes)]
    return found


def place_in_sample(mutant: Mutant) -> bytes:
    """A seeded order in which a mutant keeps its place when other rules change."""
    original = Path(mutant.file).read_text().splitlines()[mutant.line - 1]
    return hashlib.sha256(f"{SEED} {original} {mutant.text}".encode()).digest()


def outcome(mutant: Mutant, folder: Path) -> str:
    """caught, survived, or invalid where the description does not compile or no probe uses the rule.

    One processor is tried first, since that is quicker and mostly enough.
    """
    path = Path(mutant.file)
    original = path.read_text()
    lines = original.split("\n")
    lines[mutant.line - 1] = mutant.text
    path.write_text("\n".join(lines))
    flags = ["--check"] if mutant.kind == "deleted" else ["--prove", f"--only={path.name}:{mutant.line}"]
    command = ["weir-gen", "-I", str(folder), *flags, str(folder / mutant.target / f"{mutant.target}.wtd")]
    done = seam.run(*command, f"-mcpu={PROCESSORS[mutant.target]}", check=False)
    if not done.returncode:
        done = seam.run(*command, check=False)
    path.write_text(original)
    if re.search(r"is wrong|no rule selects|note: with -mtriple", done.stderr):
        return "caught"
    return "invalid" if done.returncode or done.stdout.count("0 proved, 0 tested") == 2 else "survived"


def main(count: int, percent: int) -> int:
    with tempfile.TemporaryDirectory() as work:
        folder = Path(shutil.copytree(seam.ROOT / "targets", Path(work) / "targets"))
        mutants = [mutant for target in PROCESSORS for mutant in mutants_of(target, folder)]
        mutants.sort(key=place_in_sample)
        results: list[tuple[str, str]] = []
        while mutants and len(results) < count:
            mutant = mutants.pop()
            result = outcome(mutant, folder)
            if result != "invalid":
                results.append((mutant.kind, result))
            if result == "survived":
                print(f"survived: {Path(mutant.file).name}:{mutant.line}: {mutant.kind}: {mutant.text.strip()}")
    for kind in sorted({kind for kind, _ in results}):
        print(f"{kind}: {results.count((kind, 'caught'))} of {sum(other == kind for other, _ in results)}")
    caught = sum(result == "caught" for _, result in results)
    print(f"{caught} of {len(results)} wrong rules caught")
    return len(results) < count or 100 * caught < percent * len(results)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
