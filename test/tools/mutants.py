"""Checks that weir-sim catches wrong code: mutants.py COUNT PERCENT FILE...

Selects the files for gfx1030, makes COUNT seeded mutants of their functions, and fails unless weir-sim reports at least
PERCENT of them as different from the generic input. A mutant that weir-sim cannot run counts as not caught.
"""
import random
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, Optional

import seam

NEIGHBOURS = [("_ADD_", "_SUB_"), ("_ADDC_", "_SUBB_"), ("_AND_B", "_OR_B"), ("_XOR_B", "_AND_B"), ("_MIN_", "_MAX_"),
              ("_LSHL_B", "_LSHR_B"), ("_LSHLREV_", "_LSHRREV_"), ("_LT_", "_GE_"), ("_GT_", "_LE_"),
              ("V_CMP_EQ_U", "V_CMP_NE_U"), ("S_CMP_EQ_", "S_CMP_LG_"), ("_MUL_LO_", "_MUL_HI_"),
              ("V_MUL_F32", "V_ADD_F32"), ("_SCC0", "_SCC1"), ("_ANDN2_", "_AND_")]
ORDERED = r"\b[SV]_(SUB|LSHL_B32|LSHR_B32|ASHR_I32|(LSHL|LSHR|ASHR)REV_.32|CMP_[LG][TE]_|CSELECT|CNDMASK|ANDN2)"
OPERAND = r"(%\d+|-?\d+)"


def swap_opcode(line: str) -> Optional[str]:
    found = re.search(r"\b[SV]_\w+", line)
    if not found or re.search(r"term|SAVEEXEC|_PK_|_F64|LSHL_(ADD|OR)|ADD_LSHL|AND_OR", found[0]):
        return None
    for one, other in NEIGHBOURS + [pair[::-1] for pair in NEIGHBOURS[:-1]]:
        if one in found[0] and not (other == "V_MUL_F32" and "V_ADD_F32" not in found[0]):
            return line.replace(found[0], found[0].replace(one, other))
    return None


def swap_operands(line: str) -> Optional[str]:
    with_modifiers = re.search(r"CNDMASK|_F(16|32|64)_", line)
    pattern = rf"(_e64 \d, ){OPERAND}(, \d, ){OPERAND}" if with_modifiers else rf"(\b[SV]_\w+ ){OPERAND}(, ){OPERAND}"
    return re.sub(pattern, r"\1\4\3\2", line, count=1) if re.search(ORDERED, line) else None


def change_immediate(line: str) -> Optional[str]:
    if re.search(r"_LOAD_|_STORE_|DS_(READ|WRITE)", line):
        return re.sub(r"(, )(\d+)(, 0(, implicit| ::))", lambda at: f"{at[1]}{int(at[2]) + 4}{at[3]}", line, count=1)
    if re.search(r"\b[SV]_(MOV|AND|OR|XOR|ADD|SUB|MUL|LSH|ASH|CMP_\w+_[UI])", line) and not re.search(r"_F\d\d", line):
        pattern = r"(\b[SV]_\w+ (?:%\d+, )?)(-?\d+)\b"
        return re.sub(pattern, lambda at: f"{at[1]}{int(at[2]) ^ 1}", line, count=1)
    return None


def drop_merge(line: str) -> Optional[str]:
    """Takes the new lanes' bits as the whole mask, or forgets the lanes that have left a loop."""
    if "SI_IF_BREAK" in line:
        return re.sub(r"(SI_IF_BREAK %\d+), %\d+", r"\1, 0", line)
    return re.sub(r"S_ANDN2_B32 %\d+, \$exec_lo.*", "S_MOV_B32 0", line)


MUTATIONS: list[Callable[[str], Optional[str]]] = [swap_opcode, swap_operands, change_immediate, drop_merge]
Mutant = tuple[seam.Case, str, int, str]


def mutants_of(case: seam.Case) -> list[Mutant]:
    """A kernel's twin is left out: it is the same code again, and traps at once if the kernel has local memory."""
    found, function, in_body = [], "", False
    for number, line in enumerate(case.selected().read_text().splitlines()):
        if line.startswith(("name:", "body:")):
            in_body, function = line.startswith("body:"), line.split()[1] if line.startswith("name:") else function
        if in_body and line.startswith("    ") and not function.startswith("__clang"):
            changed = (mutation(line) for mutation in MUTATIONS)
            found += [(case, function, number, text) for text in changed if text and text != line]
    return found


def is_caught(index: int, mutant: Mutant) -> bool:
    case, function, number, changed = mutant
    lines = case.selected().read_text().splitlines()
    original, lines[number] = lines[number], changed
    path = case.path(f".{index}.mir")
    path.write_text("\n".join(lines))
    done = seam.run("weir-sim", *case.target(), f"--function={function}", "--compare", case.generic(), path,
                    check=False)
    if done.returncode != 1:
        print(f"survives (exit {done.returncode}) in {function}:\n{original[:130]}\n{changed[:130]}")
    return done.returncode == 1


def main(count: int, percent: int, sources: list[Path]) -> int:
    seam.require("llc", "clang")
    with tempfile.TemporaryDirectory() as work, ThreadPoolExecutor(2) as pool:
        cases = [case for source in sorted(sources) for case in seam.cases_of(source, Path(work))
                 if (case.cpu, case.level) == ("gfx1030", "-O2")]
        chosen = random.Random(1).sample([mutant for case in cases for mutant in mutants_of(case)], count)
        caught = sum(pool.map(is_caught, range(count), chosen))
    print(f"{caught} of {count} mutants caught")
    return int(100 * caught < percent * count)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), [Path(name) for name in sys.argv[3:]]))
