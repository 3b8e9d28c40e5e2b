"""Compiles weir's own C for AArch64 through weir, and runs the result under qemu: self_host.py PROGRAMS.

The emulated weir-gen, weir and weir-sim must give what the native ones give. They need libyaml for AArch64, which is
unpacked from Debian's package into a temporary folder.
"""
import json
import os
import re
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))
import program  # noqa: E402
import seam  # noqa: E402

# The CMake targets that belong to each program alone. The libraries are shared.
OWN_TARGETS = {"weir-gen": ["weir-gen"], "weir": ["weir", "weir_select_main"],
               "weir-sim": ["weir-sim", "weir_sim_main"]}


def fetch_yaml(work: Path) -> Path:
    """Leaves the system's own lists of packages as they are."""
    (work / "lists/partial").mkdir(parents=True)
    settings = [f"Dir::State::Lists={work}/lists", f"Dir::Cache={work}", f"Dir::State::status={os.devnull}",
                "APT::Architecture=arm64", "APT::Architectures=arm64"]
    apt = ["apt-get", "-qq", *(f"-o{setting}" for setting in settings)]
    seam.run(*apt, "update")
    seam.run("env", "-C", work, *apt, "download", "libyaml-dev")
    seam.run("dpkg-deb", "--extract", *work.glob("*.deb"), work)
    return work / "usr/lib/aarch64-linux-gnu/libyaml.a"


def compile_all(build: Path, work: Path) -> dict[str, list[Path]]:
    """The objects of each CMake target, from the commands of the native build."""
    def compile_one(entry: dict[str, str]) -> tuple[str, Path]:
        flags = [word for word in shlex.split(entry["command"]) if word.startswith(("-I", "-D", "-std"))]
        case = program.case_for(Path(entry["file"]), ["-O2", *flags], work)
        return re.findall(r"CMakeFiles/([\w-]+)\.dir", entry["command"])[0], program.object_of(case)

    entries = json.loads((build / "compile_commands.json").read_text())
    objects: dict[str, list[Path]] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for target, path in pool.map(compile_one, [entry for entry in entries if "/test/" not in entry["file"]]):
            objects.setdefault(target, []).append(path)
    return objects


def link_all(objects: dict[str, list[Path]], yaml: Path, work: Path) -> None:
    own = [target for targets in OWN_TARGETS.values() for target in targets]
    shared = [path for target, paths in objects.items() if target not in own for path in paths]
    for name, targets in OWN_TARGETS.items():
        program.link(work / name, "-static", *(path for target in targets for path in objects[target]),
                     "-Wl,--start-lib", *shared, "-Wl,--end-lib", yaml)


def compare(work: Path, name: str, what: str, *arguments: object) -> None:
    native = seam.run(name, *arguments).stdout
    if not native or program.emulate(work / name, *arguments) != native:
        raise seam.Failure(f"the emulated {name} differs on {what}")
    print(f"  {name} gives the same {len(native)} bytes for {what}")


def main(programs: Path) -> None:
    program.require_tools()
    with tempfile.TemporaryDirectory() as name:
        work, targets, tests = Path(name), seam.ROOT / "targets", seam.ROOT / "test"
        objects = compile_all(programs.parent, work)
        link_all(objects, fetch_yaml(work), work)
        print(f"{sum(map(len, objects.values()))} files of weir's own C, selected by weir and run under qemu:")
        compare(work, "weir-gen", "aarch64.wtd", "-I", targets, targets / "aarch64/aarch64.wtd", "-o", "-")
        cpu = program.case_for(tests / "aarch64/programs/xxhash.c", ["-O2"], work)
        gpu = seam.Case(tests / "amdgpu/kernels/divide.cl", "amdgcn-amd-amdhsa", "gfx1030", "-O2", work)
        compare(work, "weir", "xxhash.c", cpu.generic(), "-o", "-")
        compare(work, "weir", "divide.cl", gpu.generic(), "-o", "-")
        compare(work, "weir-sim", "divide.cl", "--compare", gpu.generic(), gpu.selected())


if __name__ == "__main__":
    try:
        seam.use_tools(Path(sys.argv[1]))
        main(Path(sys.argv[1]).resolve())
    except seam.Failure as failure:
        sys.exit(str(failure))
