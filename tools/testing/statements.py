"""A function as a tree of statements, and the ways to make it smaller."""
from dataclasses import dataclass, replace
from typing import Iterator


@dataclass(frozen=True)
class Statement:
    """Its text is texts[0], bodies[0], texts[1] and so on."""

    texts: tuple[str, ...]
    bodies: tuple[tuple["Statement", ...], ...] = ()
    is_loop: bool = False
    jumps: bool = False  # to the innermost loop's end or next round


Body = tuple[Statement, ...]


def text_of(body: Body) -> str:
    return "".join(text + (text_of(one.bodies[at]) if at < len(one.bodies) else "")
                   for one in body for at, text in enumerate(one.texts))


def without_jumps(body: Body) -> Body:
    return tuple(one if one.is_loop else replace(one, bodies=tuple(map(without_jumps, one.bodies)))
                 for one in body if not one.jumps)


def smaller_bodies(body: Body) -> Iterator[Body]:
    """Bodies with something left out, the boldest cuts first."""
    run = max(1, len(body) // 2)
    while run:
        yield from (body[:at] + body[at + run:] for at in reversed(range(0, len(body), run)))
        run //= 2
    for at, one in enumerate(body):
        for index, inner in enumerate(one.bodies):
            yield body[:at] + (without_jumps(inner) if one.is_loop else inner) + body[at + 1:]
            for less in smaller_bodies(inner):
                changed = replace(one, bodies=one.bodies[:index] + (less,) + one.bodies[index + 1:])
                yield body[:at] + (changed,) + body[at + 1:]


@dataclass(frozen=True)
class Function:
    name: str
    start: str
    body: Body
    end: str

    def __str__(self) -> str:
        return self.start + text_of(self.body) + self.end
