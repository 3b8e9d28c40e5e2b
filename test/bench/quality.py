"""What matters in a GPU's code besides its size, read from the assembly that llc prints."""
import re
from dataclasses import dataclass

import seam


@dataclass
class Figures:
    """Of one function. Only an entry point has an occupancy, in waves."""

    size: int
    in_loops: int
    registers: int
    scratch: int
    occupancy: int


def instructions_in_loops(body: str) -> int:
    """llc says in a comment at the start of a block whether that is in a loop."""
    count = 0
    for block in re.split(r"^(?:\.LBB\w+|; %bb\.\d+):", body, flags=re.M):
        if re.search(r"; .*(in Loop|Loop Header)", block):
            count += len(re.findall(r"^\t[a-z]", block, re.M))
    return count


def figures_of(assembly: str) -> dict[str, Figures]:
    def number(name: str, text: str) -> int:
        found = re.search(rf"^; {name}(?::| =) (\d+)$", text, re.M)
        return int(found[1]) if found else 0

    functions = {}
    for name, text in zip(*[iter(re.split(r"; -- Begin function (\S+)", assembly)[1:])] * 2):
        functions[name] = Figures(number("codeLenInByte", text), instructions_in_loops(text), number("NumVgprs", text),
                                  number("ScratchSize", text), number("Occupancy", text))
    return functions


def beside_selection_dag(case: seam.Case) -> list[tuple[Figures, Figures]]:
    """For each function, weir's figures and SelectionDAG's."""
    ours = figures_of(case.llc("-start-after=instruction-select", case.selected(), "-o", "-").stdout)
    theirs = figures_of(seam.run("llc", case.level, *case.target(), "-global-isel=0", case.ir(), "-o", "-").stdout)
    return [(figures, theirs[name]) for name, figures in ours.items()]


HEADER = ["Input, as weir / SelectionDAG", "Bytes", "Instructions in loops", "Vector registers", "Waves",
          "Fewer waves", "More scratch"]


def row(name: str, cases: list[seam.Case]) -> list[str]:
    """Sums, but for the mean of registers and waves. The last two columns count functions."""
    pairs = [pair for case in cases for pair in beside_selection_dag(case)]
    entries = [pair for pair in pairs if pair[1].occupancy]

    def total(field: str) -> str:
        return " / ".join(f"{sum(getattr(pair[side], field) for pair in pairs):,}" for side in (0, 1))

    def mean(field: str, among: list[tuple[Figures, Figures]]) -> str:
        sums = (sum(getattr(pair[side], field) for pair in among) for side in (0, 1))
        return " / ".join(f"{both / len(among):.3g}" for both in sums) if among else ""

    return [name, total("size"), total("in_loops"), mean("registers", pairs), mean("occupancy", entries),
            str(sum(ours.occupancy < theirs.occupancy for ours, theirs in pairs)),
            str(sum(ours.scratch > theirs.scratch for ours, theirs in pairs))]
