"""Compares a description with llc's lists: subtargets.py DUMP.json HELP.txt

Prints each processor or feature of llc's that the description does not account for, and each name or pattern of the
description that fits nothing of llc's.
"""
import json
import re
import sys
from fnmatch import fnmatchcase
from pathlib import Path

NOT_IN_LLVM = {"fp*-denormals"}  # Mesa still passes these


def flattened(value):
    return [leaf for item in value for leaf in flattened(item)] if isinstance(value, list) else [value]


def listed(field):
    return {pattern for entry in declarations if entry["kind"] in ("handled", "ignored", "refused")
            for pattern in flattened(entry["fields"].get(field, []))}


def compare(kind, names, patterns):
    return ([f"{kind} {name} is not accounted for" for name in names if not any(fnmatchcase(name, p) for p in patterns)]
            + [f"llc has no {kind} {p}" for p in patterns if not any(fnmatchcase(name, p) for name in names)])


declarations = json.loads(Path(sys.argv[1]).read_text())["declarations"]
processors, features = (set(re.findall(r"^  (\S+) +- ", part, re.M))
                        for part in Path(sys.argv[2]).read_text().split("Available features"))

declared = {entry["name"] for entry in declarations if entry["kind"] == "processor"}
spellings = {entry["fields"].get("spelling", entry["name"]) for entry in declarations if entry["kind"] == "feature"}
turned_on = {pattern.lstrip("+") for pattern in listed("features") if not pattern.startswith("-")}

faults = compare("processor", processors, declared | listed("processors"))
faults += compare("feature", features, (spellings | turned_on) - NOT_IN_LLVM)
print("\n".join(sorted(faults)) or f"{len(processors)} processors and {len(features)} features agree")
sys.exit(bool(faults))
