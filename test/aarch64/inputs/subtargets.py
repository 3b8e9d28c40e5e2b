"""Compares a description with llc's lists: subtargets.py DUMP.json HELP.txt

Prints each processor or feature that only one of the two knows, and each pattern that matches no feature of llc's.
"""
import json
import re
import sys
from fnmatch import fnmatchcase
from pathlib import Path


def flattened(value):
    return [leaf for item in value for leaf in flattened(item)] if isinstance(value, list) else [value]


declarations = json.loads(Path(sys.argv[1]).read_text())["declarations"]
processors, features = (set(re.findall(r"^  (\S+) +- ", part, re.M))
                        for part in Path(sys.argv[2]).read_text().split("Available features"))

declared = {entry["name"] for entry in declarations if entry["kind"] == "processor"}
patterns = {pattern.lstrip("+-") for entry in declarations for field in ("spelling", "features")
            if entry["kind"] in ("feature", "handled", "ignored", "refused")
            for pattern in flattened(entry["fields"].get(field, []))}

faults = [f"processor {name} is on one side only" for name in processors ^ declared]
faults += [f"feature {name} is not accounted for" for name in features
           if not any(fnmatchcase(name, pattern) for pattern in patterns)]
faults += [f"llc has no feature {pattern}" for pattern in patterns
           if not any(fnmatchcase(name, pattern) for name in features)]
print("\n".join(sorted(faults)) or f"{len(processors)} processors and {len(features)} features agree")
sys.exit(bool(faults))
