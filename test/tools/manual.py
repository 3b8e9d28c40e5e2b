"""The reference pages: manual.py library | builtins | examples FOLDER

`library` prints docs/library.md, from the comments that the language server shows too. `builtins` prints a description
with each example of docs/builtins.md. `examples` writes one for each example of the library.
"""
import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEAD = """# The library's actions and multiclasses

An *action* is a step of a [`legalize` block](language.md#legalization). A *multiclass* is a set of rules that `defm` adds
to a description. Each is in a file of `generic/`, which is always on the include path.

This page is made from the comments in those files by `test/tools/manual.py library`. The [language server](editors.md)
shows the same text.
"""
HELPERS = ("resize|zero_extend|sign_extend|as_integer|part_above|invert|offset_by|with_bits|elements|is_negative|sign_of|"
           "call_for_integer|call_for_float|integer_argument|AddressOpcodes")
PREAMBLE = """
defvar Floats = [s32, s64];
include "small-cpu.wtd"
"""


@dataclass(frozen=True)
class Entry:
    file: str
    keyword: str
    name: str
    head: str
    text: str
    example: str


def entries() -> list[Entry]:
    found = []
    for path in sorted((ROOT / "targets/generic").glob("*.wtd")):
        for comment, keyword, name, rest in re.findall(r"((?:^//.*\n)*)^(action|multiclass) (\w+)([^;{]*)", path.read_text(), re.M):
            text, _, example = re.sub(r"^// ?", "", comment, flags=re.M).partition("Example:\n")
            if not text or not example:
                sys.exit(f"{path}: {name} needs a comment with an example")
            found.append(Entry(path.name, keyword, name, " ".join((name + rest).split()), text, re.sub("^  ", "", example, flags=re.M)))
    return found


def library_page() -> str:
    page = HEAD
    for keyword, title in [("action", "Actions"), ("multiclass", "Multiclasses")]:
        page += f"\n## {title}\n"
        for entry in (entry for entry in entries() if entry.keyword == keyword):
            page += f"\n### {entry.name}\n\n`{keyword} {entry.head}`, in `generic/{entry.file}`.\n\n{entry.text}\n```wtd\n{entry.example}```\n"
    page += "\n## Functions\n\nThese help with writing rules and meanings.\n\n| Function | In | What it gives |\n|---|---|---|\n"
    for path in sorted((ROOT / "targets/generic").glob("*.wtd")):
        for comment, head in re.findall(rf"((?:^//.*\n)+)^(?:function|defvar) ((?:{HELPERS})\b(?:\(.*?\))?)", path.read_text(), re.M):
            page += f"| `{head}` | `{path.name}` | {' '.join(re.sub('^//', '', comment, flags=re.M).split())} |\n"
    return page


def builtin_examples() -> str:
    """A condition that does not hold leaves a name that is unknown."""
    text = PREAMBLE + 'fact has_calls { key = "calls"; }\ninstruction RET (ins other:$all...) { means { } }\n'
    pattern = "(G_SAMPLE $a, $b, $n, $symbol, $block, $list...)"
    text += "generic G_SAMPLE (outs s32:$r) (ins s32:$a, s32:$b, imm:$n, other:$s, other:$t, other:$list...) { loads; }\n"
    for example in re.findall(r"^\| `.* \| `(.*)` \|$", (ROOT / "docs/builtins.md").read_text(), re.M):
        if example[-1] in ";}":
            text += f"combine {pattern} {{ let $m = $root.memory; {example} {'yield $a;' * ('yield' not in example)} }}\n"
        else:
            text += f"if not ({example}) {{ defvar wrong = this_example_is_wrong; }}\n"
    return text


def main(what: str, folder: str = ".") -> None:
    if what != "examples":
        print(library_page() if what == "library" else builtin_examples(), end="")
    for entry in entries() if what == "examples" else []:
        Path(folder, f"{entry.name}.wtd").write_text(f'{PREAMBLE}include "generic/{entry.file}"\n{entry.example}')


if __name__ == "__main__":
    main(*sys.argv[1:])
