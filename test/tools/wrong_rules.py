"""Makes one slip at a time in the shipped targets, and counts how often weir-gen notices: wrong_rules.py COUNT PERCENT [FILE...].

A slip is in a rule's guard or body, or in a function that a few rules call; or else a rule is deleted. A mutant is not
counted if it does not compile, or if every rule that it changes is then proved, which shows that it is still right. Any
other that weir-gen lets pass is missed, also if its rule is then only tested or not reached.

Further arguments are files with the output of --prove. The rules that those list as unproved get no slips, since there
nothing could show that a mutant is still right.
"""
import hashlib
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import seam

SEED = 1
SHARES = 2
TURNS = ["riscv", "aarch64", "riscv", "amdgpu", "riscv"]
KINDS = ["guard", "helper", "several lines", "one line", "guard", "helper", "several lines", "deleted"]
QUICK_PROCESSOR = {"amdgpu": "gfx900"}
MOST_CALLERS = 4
REWRITES = ("select", "expand", "lower", "combine", "adapt")
SIGNS = [("G_ZEXT", "G_SEXT"), ("G_LSHR", "G_ASHR"), ("G_UMIN", "G_SMIN"), ("G_UMAX", "G_SMAX"), ("G_UMULH", "G_SMULH"),
         ("G_UITOFP", "G_SITOFP"), ("zero_extend", "sign_extend"), ("!zext", "!sext"), ("S_BFE_U32", "S_BFE_I32"),
         ("V_BFE_U32", "V_BFE_I32"), ("S_LSHR_B32", "S_ASHR_I32"), ("UBFM", "SBFM"), ("SRLI", "SRAI"), ("ult,", "slt,"),
         ("ugt,", "sgt,"), ("G_ADD ", "G_SUB "), ("G_AND ", "G_OR ")]
SLIPS = [(r"(\$\w+), (\$\w+)\)", r"\2, \1)"), (" < ", " <= "), (" > ", " >= "), (" == ", " != "), (" != ", " == "),
         (" && ", " || "), (r"\bnot ", ""), (r" \+ ", " - "), (" - ", " + "), (" << ", " >> "),
         *((re.escape(old), new) for pair in SIGNS for old, new in (pair, pair[::-1]))]

Rule = dict[str, Any]


@dataclass(frozen=True)
class Item:
    """A rule or a function, as it is written."""

    file: Path
    start: int
    line: int
    text: str
    keyword: str


@dataclass(frozen=True)
class Mutant:
    item: Item
    text: str
    kind: str
    rules: tuple[Item, ...]  # that it changes

    def place_in_sample(self) -> bytes:
        """A seeded order in which a mutant keeps its place when other rules change."""
        return hashlib.sha256(f"{SEED} {self.item.text} {self.text}".encode()).digest()


def end_of_item(text: str, start: int) -> int:
    depth = 0
    for found in re.compile(r'//.*|"[^"\n]*"|[(\[{}\]);]').finditer(text, start):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if not depth and found[0] in (";" if text.startswith("assign", start) else ";}"):
            return found.end()
    return len(text)


def items_of(file: Path) -> Iterator[Item]:
    text = file.read_text()
    for found in re.finditer(rf"(?:^ *| in +|priority \d+ )({'|'.join(REWRITES)}|assign|function) (?=\(|\w+\()", text, re.M):
        start = found.start(1)
        yield Item(file, start, text.count("\n", 0, start) + 1, text[start:end_of_item(text, start)], found[1])


def slips(text: str, start: int, end: int) -> Iterator[str]:
    """The text with one change between two offsets, outside comments and strings."""
    code = re.sub(r'//.*|"[^"\n]*"', lambda found: " " * len(found[0]), text)
    for pattern, replacement in SLIPS:
        for found in re.compile(pattern).finditer(code, start, end):
            yield text[:found.start()] + found.expand(replacement) + text[found.end():]
    for found in re.compile(r"(?<=[ (])(0x[0-9a-f]+|\d+)(?=[ ,);])").finditer(code, start, end):
        yield f"{text[:found.start()]}{int(found[0], 0) + 1}{text[found.end():]}"


def end_of_pattern(text: str) -> int:
    depth = 0
    for index, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == ")" and not depth:
            return index + 1
    return len(text)


def callers(function: Item, items: list[Item]) -> list[Item]:
    """The rules that name the function, or name one that leads to it."""
    reached = [function]
    for one in reached:
        if one.keyword == "function":
            name = re.compile(rf"\b{re.split('[ (]', one.text)[1]}\b")
            reached += [item for item in items if item not in reached and name.search(item.text)]
    return [item for item in reached if item.keyword in REWRITES]


def may_overlap(a: Rule, b: Rule) -> bool:
    return all(set(keys) & set(b["tests"].get(test, keys)) for test, keys in a["tests"].items())


def is_only_cover(rule: Rule, rules: list[Rule]) -> bool:
    """Whether it is the only rule of its kind with no guard that could fit its case."""
    if rule["kind"] not in ("select", "assign") or rule["guarded"] or any("feature" in test for test in rule["tests"]):
        return False
    return not any(other is not rule and other["kind"] == rule["kind"] and not other["guarded"] and may_overlap(rule, other)
                   for other in rules)


def mutants_of(target: str, folder: Path, unproved: set[tuple[Path, int]]) -> Iterator[Mutant]:
    by_line: dict[tuple[Path, int], list[Rule]] = {}
    by_opcode: dict[str, list[Rule]] = {}
    for rule in json.loads(seam.run("weir-gen", "-I", folder, "--dump-json", folder / target / f"{target}.wtd").stdout)["rules"]:
        by_line.setdefault((Path(rule["file"]), rule["line"]), []).append(rule)
        by_opcode.setdefault(rule["name"], []).append(rule)
    items = [item for file in sorted((folder / target).rglob("*.wtd")) for item in items_of(file)]

    def is_proved(rule: Item) -> bool:
        return (rule.file.relative_to(folder), rule.line) not in unproved

    for item in (item for item in items if "!error" not in item.text):
        head, rules = end_of_pattern(item.text), by_line.get((item.file, item.line), [])
        body = min(at for at in (item.text.find("=>", head), item.text.find("{", head), len(item.text)) if at >= 0)
        users = callers(item, items) if item.keyword == "function" else []
        if 0 < len(users) <= MOST_CALLERS and all(map(is_proved, users)):
            yield from (Mutant(item, text, "helper", tuple(users)) for text in slips(item.text, head, len(item.text)))
        if rules and all(is_only_cover(rule, by_opcode[rule["name"]]) for rule in rules):
            yield Mutant(item, "{ }", "deleted", ())
        if rules and item.keyword in REWRITES and is_proved(item):
            kind = "several lines" if "\n" in item.text else "one line"
            yield from (Mutant(item, text, "guard", (item,)) for text in slips(item.text, head, body))
            yield from (Mutant(item, text, kind, (item,)) for text in slips(item.text, body, len(item.text)))


def verdict(command: list[object]) -> str:
    done = seam.run(*command, check=False)
    if re.search(r"is wrong|note: with -mtriple", done.stderr):
        return "caught"
    if done.returncode:
        return "invalid"
    is_proved = re.search(r"[1-9]\d* proved", done.stdout) and not re.search(r": (tested|not run|not reached): ", done.stdout)
    return "right" if is_proved else "missed"


def outcome(mutant: Mutant, target: str, folder: Path) -> str:
    """One processor is tried first, since that is quicker and mostly enough."""
    item, original = mutant.item, mutant.item.file.read_text()
    item.file.write_text(original[:item.start] + mutant.text + original[item.start + len(item.text):])
    command: list[object] = ["weir-gen", "-I", folder, folder / target / f"{target}.wtd"]
    processors: list[list[str]] = [[f"-mcpu={QUICK_PROCESSOR[target]}"], []] if target in QUICK_PROCESSOR else [[]]
    verdicts: list[str] = []
    for flags in processors:
        verdicts = []
        for rule in mutant.rules:
            verdicts.append(verdict([*command, *flags, "--prove", "--threads=1", f"--only={rule.file}:{rule.line}"]))
            if verdicts[-1] in ("caught", "invalid"):
                break
        else:
            verdicts += [verdict([*command, *flags, "--check"])] if not verdicts or "missed" in verdicts else []
        if {"caught", "invalid"} & set(verdicts):
            break
    item.file.write_text(original)
    return next((one for one in ("caught", "invalid", "missed", "right") if one in verdicts), "missed")


def unproved_in(outputs: list[str]) -> set[tuple[Path, int]]:
    text = "".join(Path(output).read_text() for output in outputs)
    return {(Path(file), int(line)) for file, line in re.findall(r"^.*targets/(\S+):(\d+): (?:tested|not )", text, re.M)}


def try_mutants(share: int, count: int, outputs: list[str]) -> Counter[tuple[str, str]]:
    """Takes every SHARES-th mutant of each pile, until `count` have been caught or missed."""
    results: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as work:
        folder = Path(shutil.copytree(seam.ROOT / "targets", Path(work) / "targets"))
        piles: dict[tuple[str, str], list[Mutant]] = {(target, kind): [] for target in TURNS for kind in KINDS}
        for target in set(TURNS):
            for mutant in sorted(mutants_of(target, folder, unproved_in(outputs)), key=Mutant.place_in_sample)[share::SHARES]:
                piles[target, mutant.kind].append(mutant)
        for target, kind in zip(cycle(TURNS), cycle(KINDS)):
            if sum(number for (_, result), number in results.items() if result in ("caught", "missed")) == count:
                break
            if piles[target, kind]:
                mutant = piles[target, kind].pop()
                results[kind, result := outcome(mutant, target, folder)] += 1
                if result == "missed":
                    changed = set(mutant.text.splitlines()) - set(mutant.item.text.splitlines())
                    print(f"missed: {target}/{mutant.item.file.name}:{mutant.item.line}: {kind}:", *changed, flush=True)
    return results


def main(count: int, percent: int, outputs: list[str]) -> int:
    with ThreadPoolExecutor(SHARES) as pool:
        shares = pool.map(lambda share: try_mutants(share, len(range(share, count, SHARES)), outputs), range(SHARES))
        results = sum(shares, Counter[tuple[str, str]]())
    for kind in dict.fromkeys(KINDS):
        print(f"{kind}: {results[kind, 'caught']} caught, {results[kind, 'missed']} missed, {results[kind, 'right']} still right")
    caught = sum(results[kind, "caught"] for kind in set(KINDS))
    print(f"{caught} of {count} wrong rules caught")
    return 100 * caught < percent * count


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]))
