"""Makes the fuzzers' first inputs from the tests: seeds.py FOLDER."""
import re
import sys
import tempfile
from pathlib import Path

import seam

LARGEST = 12000
TESTS = seam.ROOT / "test"


def save(folder: Path, name: str, text: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if len(text) <= LARGEST:
        (folder / name.replace("/", "-")).write_text(text)


def save_descriptions(folder: Path) -> None:
    """Each file, and each part of one, by itself and with the checks."""
    toy = (TESTS / "gen/inputs/toy.wtd").read_text()
    for source in [*(TESTS / "gen").rglob("*.*"), *(TESTS / "spirv").glob("*.test"), *seam.ROOT.glob("example/*.wtd")]:
        for number, part in enumerate(re.split(r"^#--- .*\n", source.read_text(), flags=re.M)):
            part = re.sub(r"^\W*(RUN|[A-Z-]+):.*\n", "", part, flags=re.M)
            part = re.sub(r'include "(inputs/)?toy.wtd"', lambda _: toy, part)
            save(folder, f"{source.name}{number}", part)
            if source.name == "gaps.test":
                save(folder, f"check{number}", "// check\n" + part)


def save_functions(folder: Path, name: str, hint: str, mir: str) -> None:
    """The file if it is small, and a few of its functions with no module."""
    save(folder, name, mir)
    for number, function in enumerate(mir.split("\n---\n")[1:][:4]):
        save(folder, f"{name}{number}", f"# {hint}\n---\n{function}\n")


def save_mir(folder: Path, work: Path) -> None:
    for source in [*TESTS.rglob("*.mir"), seam.ROOT / "docs/demo.mir"]:
        save_functions(folder, source.name, source.parent.parent.name, source.read_text())
    for number, source in enumerate(sorted(TESTS.glob("a*/**/*.ll"))):
        text = source.read_text()
        cpu = re.search(r"^; cpus: (\w+)", text, re.M)
        triple = re.search(r'^(?:; triple: |target triple = ")([\w-]+)', text, re.M)
        if triple and (number % 2 or "aarch64" in triple[1]):
            flags = [f"-mtriple={triple[1]}", *([f"-mcpu={cpu[1]}"] if cpu else []), "-simplify-mir"]
            mir = seam.run("llc", *flags, *seam.STRICT, "-stop-before=legalizer", source, "-o", "-", check=False).stdout
            save_functions(folder, source.stem, " ".join(flags), mir)
    for source in sorted(TESTS.glob("spirv/kernels/*.cl"))[::3]:
        seam.run("clang", "--target=spirv64", "-O2", "-cl-std=CL2.0", "-S", "-emit-llvm", source, "-o", work / "k.ll",
                 check=False)
        mir = seam.run("llc", "-O0", "-global-isel", "-debugify-and-strip-all-safe", "-simplify-mir",
                       "-stop-before=legalizer", work / "k.ll", "-o", "-", check=False).stdout
        save_functions(folder, f"spirv-{source.stem}", "spirv64", mir)


if __name__ == "__main__":
    seeds = Path(sys.argv[1])
    seam.use_tools(seeds)
    save_descriptions(seeds / "description")
    with tempfile.TemporaryDirectory() as scratch:
        save_mir(seeds / "mir", Path(scratch))
