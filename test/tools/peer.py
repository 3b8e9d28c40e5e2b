"""Runs LLVM's own selection of each file in weir-sim, against the generic input: peer.py FILE...

Prints each case that does not agree, with weir-sim's exit status.
"""
import sys
import tempfile
from pathlib import Path

import seam

if __name__ == "__main__":
    seam.require("llc", "clang")
    with tempfile.TemporaryDirectory() as work:
        cases = [case for name in sorted(sys.argv[1:]) for case in seam.cases_of(Path(name), Path(work))
                 if case.cpu == "gfx1030" or case.source.suffix == ".ll"]
        for case in cases:
            status = seam.run("weir-sim", *case.target(), "--runs=12", "--compare", case.generic(),
                              case.selected_by_llvm(), check=False).returncode
            if status:
                print(f"{case.source.stem} {case.cpu}{case.level}: exit {status}")
        print(f"{len(cases)} cases")
