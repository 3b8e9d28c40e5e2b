"""Follows a page as its reader would, in the current folder: tutorial.py [--update] PAGE.

What a fenced block asks for depends on the words after its opening fence:

  console      Each line that starts with `$ ` is run. Its two outputs together must be the lines that follow, in which
               `[...]` stands for any number of lines. It must fail if they hold `error:`, and succeed if not.
  diff FILE    The lines with `-`, which must be in the file once, give way to those with `+`.
  other FILE   The text is added to the end of the file, after an empty line if the file is a description.

Any other block is left alone. With --update, an output that differs is rewritten in the page, up to its first `[...]`.
"""
import re
import subprocess
import sys
from pathlib import Path

GAP = "[...]"


class Failure(Exception):
    """The page is wrong; the text says how."""


def append(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    before = file.read_text() if file.exists() else ""
    file.write_text(before + ("\n" if before and file.suffix == ".wtd" else "") + text)


def patch(file: Path, text: str) -> None:
    old, new = ("".join(line[1:] for line in text.splitlines(True) if line[0] in sign + " ") for sign in "-+")
    before = file.read_text()
    if before.count(old) != 1:
        raise Failure(f"{file} does not have this exactly once:\n{old}")
    file.write_text(before.replace(old, new))


def without_accidents(text: str) -> str:
    """Numbers the values in order of appearance, and hides the words of a counter-example, since any will do."""
    numbers: dict[str, int] = {}
    text = re.sub(r"%\d+", lambda value: f"%{numbers.setdefault(value[0], len(numbers))}", text)
    return re.sub(r"\b0x[0-9a-f]{8}\b", "WORD", text)


def matches(shown: str, printed: str) -> bool:
    shown, printed = without_accidents(shown), without_accidents(printed)
    pattern = "".join(r"(?:.*\n)*" if line == GAP else re.escape(line) + "\n" for line in shown.splitlines())
    return re.fullmatch(pattern, printed) is not None


def run(command: str, shown: str, update: bool) -> str:
    """Gives the output that the page should show."""
    print("$", command, flush=True)
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, check=False)
    if (done.returncode != 0) != ("error:" in shown):
        raise Failure(f"the status is {done.returncode}:\n{done.stdout}")
    if matches(shown, done.stdout):
        return shown
    if not update:
        raise Failure(f"the page shows\n{shown}but the output is\n{done.stdout}")
    lines = shown.splitlines()
    if GAP not in lines:
        return done.stdout
    return "".join(done.stdout.splitlines(True)[:lines.index(GAP)]) + GAP + "\n"


def follow(words: list[str], text: str, update: bool) -> str:
    """Does what one block asks, and gives its text anew."""
    if words == ["console"]:
        first, *parts = re.split(r"^\$ (.*)\n", text, flags=re.M)
        if first:
            raise Failure(f"this output has no command:\n{first}")
        return "".join(f"$ {command}\n{run(command, shown, update)}" for command, shown in zip(parts[::2], parts[1::2]))
    if len(words) == 2:
        (patch if words[0] == "diff" else append)(Path(words[1]), text)
    return text


def main(page: Path, update: bool) -> None:
    text = re.sub(r"^```(.*)\n((?:.*\n)*?)```$",
                  lambda block: f"```{block[1]}\n{follow(block[1].split(), block[2], update)}```",
                  page.read_text(), flags=re.M)
    if update:
        page.write_text(text)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[-1]), "--update" in sys.argv[1:-1])
    except Failure as failure:
        sys.exit(str(failure))
