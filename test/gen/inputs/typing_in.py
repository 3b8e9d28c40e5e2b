"""Damages a description at random, as typing does, and asks the server all its questions each time: typing_in.py FILE N"""
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
from editor import Editor  # noqa: E402

STRAYS = [*"(){}[]<>;:,.#$%@!\"\\\n\r\t\0", "/*", "foreach ", "defm ", "include \"", "é", "\U0001f642", "\ufeff"]


def damaged(text, chance):
    at = chance.randrange(len(text))
    rest = chance.choice([len(text), at, at + chance.randrange(40)])
    return text[:at] + chance.choice(["", chance.choice(STRAYS)]) + text[rest:], at


def main(file, edits):
    editor, text, chance = Editor("weir-gen"), file.read_text(), random.Random(1)
    assert editor.edit(file, text, opens=True) == []
    with_errors = 0
    for _ in range(edits):
        edited, at = damaged(text, chance)
        with_errors += bool(editor.edit(file, edited))
        line, column = edited.count("\n", 0, at), at - edited.rfind("\n", 0, at) - 1
        for method in ("hover", "definition", "references", "completion", "documentSymbol"):
            editor.ask_at(method, file, line + chance.choice([0, 0, -3, 1000]), column + chance.choice([0, 1, -2, 500]))
    assert editor.edit(file, text) == []
    print(f"{with_errors} of {edits} had errors")
    editor.send_bytes(b"{not json")
    print("no JSON:", editor.receive()["error"]["code"])
    print("no such method:", editor.ask("workspace/symbol", {})["error"]["code"])
    print("no parameters:", editor.ask("textDocument/hover", 7)["result"])
    print("no such file:", editor.ask_at("hover", file.with_name("absent.wtd"), 0, 0))
    print("exit status", editor.close())


main(Path(sys.argv[1]).resolve(), int(sys.argv[2]))
