"""Runs a kernel on the host CPU, and checks that weir-sim gives the same buffers from its generic and selected MIR.

A line `// HOST: KERNEL GROUPSxSIZE ARGUMENT...` describes a launch. An argument is a number as weir-sim takes it,
`local:BYTES`, or a buffer of N seeded values: `words:N`, `floats:N`, `doubles:N` or `zeros:N`.
"""
import ctypes
import random
import re
import struct
import threading
from pathlib import Path
from typing import Any

import seam

NUMBERS: dict[str, Any] = {"i32": ctypes.c_int32, "i64": ctypes.c_int64, "f32": ctypes.c_float, "f64": ctypes.c_double}
BUILTINS = ["workitem_id_x", "workitem_id_y", "workgroup_id_x", "workgroup_id_y", "workgroup_size_x", "s_barrier"]


def build(case: seam.Case) -> ctypes.CDLL:
    """The GPU fuses each multiplication and addition that the source allows it to, so the host is made to as well."""
    prelude = "".join(f"unsigned host_{name}(void);\n#define __builtin_amdgcn_{name} host_{name}\n"
                      for name in BUILTINS)
    case.path(".h").write_text(prelude + "#define __builtin_amdgcn_fence(order, scope) 0\n")
    text = seam.run("clang", "-O0", "-w", "-fPIC", "-cl-std=CL2.0", "-include", case.path(".h"), "-S", "-emit-llvm",
                    case.source, "-o", "-").stdout
    case.path(".host.ll").write_text(text.replace("llvm.fmuladd", "llvm.fma"))
    seam.run("clang", "-w", "-shared", "-fPIC", case.path(".host.ll"), Path(__file__).with_name("work_items.c"), "-lm",
             "-o", case.path(".so"))
    return ctypes.CDLL(str(case.path(".so")))


def contents(kind: str, count: int, dice: random.Random) -> bytes:
    if kind == "floats":
        return struct.pack(f"<{count}f", *(dice.uniform(-100, 100) for _ in range(count)))
    if kind == "doubles":
        return struct.pack(f"<{count}d", *(dice.uniform(0, 1e6) for _ in range(count)))
    return dice.randbytes(4 * count) if kind == "words" else bytes(4 * count)


def words_of(data: bytes) -> list[str]:
    return [f"0x{word:08x}" for (word,) in struct.iter_unpack("<I", data)]


def run_on_host(library: ctypes.CDLL, kernel: str, groups: int, size: int, arguments: list[Any]) -> None:
    def work_item(group: int, item: int) -> None:
        library.host_start_item(group, item)
        getattr(library, f"__clang_ocl_kern_imp_{kernel}")(*arguments)

    library.host_start_launch(size)
    for group in range(groups):
        threads = [threading.Thread(target=work_item, args=(group, item)) for item in range(size)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()


def check_launch(case: seam.Case, library: ctypes.CDLL, kernel: str, shape: str, specs: list[str]) -> None:
    groups, size = map(int, shape.split("x"))
    dice = random.Random(kernel)
    on_host: list[Any] = []
    simulated, buffers = [], []
    for kind, value in (spec.split(":") for spec in specs):
        if kind in NUMBERS:
            on_host.append(NUMBERS[kind](float(value) if kind[0] == "f" else int(value)))
            simulated.append(f"{kind}:{value}")
        elif kind == "local":
            on_host.append(ctypes.create_string_buffer(int(value)))
            simulated.append("i32:0")
        else:
            data = contents(kind, int(value), dice)
            buffers.append(ctypes.create_string_buffer(data, len(data)))
            on_host.append(buffers[-1])
            simulated.append("buffer:" + ",".join(words_of(data)))
    before = [buffer.raw for buffer in buffers]
    run_on_host(library, kernel, groups, size, on_host)
    if before == [buffer.raw for buffer in buffers]:
        raise seam.Failure(f"{kernel} changes no buffer, so its launch checks nothing")
    expected = "".join(f"buffer {at}: {' '.join(words_of(buffer.raw))}\n" for at, buffer in enumerate(buffers))
    for mir in (case.generic(), case.selected()):
        found = seam.run("weir-sim", mir, f"--function={kernel}", f"--groups={groups}", f"--waves={size // 32}",
                         *simulated).stdout
        if "".join(re.findall(r"^buffer.*\n", found, re.M)) != expected:
            raise seam.Failure(f"{kernel} in {mir.name} differs from the host:\n{found[-2000:]}\n{expected[-2000:]}")
    print(f"{kernel}{case.level} matches the host")


def check(case: seam.Case) -> None:
    launches = [line.split() for line in re.findall(r"^// HOST: (.*)", case.source.read_text(), re.M)]
    library = build(case) if launches else None
    for kernel, shape, *specs in launches:
        assert library
        check_launch(case, library, kernel, shape, specs)
