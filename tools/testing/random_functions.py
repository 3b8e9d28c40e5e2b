"""Random functions in LLVM IR whose every result is defined, for fuzz.py.

A function is a tree of statements over variables, which are stack slots until `opt` puts them in SSA form. Each
variable starts as an input or a constant, and each statement guards its own operands. So any statement can be deleted,
or replaced by those inside it, and what is left is still well defined. That is all that shrinking needs.
"""
import random
from dataclasses import dataclass, field, replace
from typing import Callable, Optional

from statements import Body, Function, Statement

SLOT = 272  # bytes of input or output for each variable
SCRATCH = 320
MOST_BITS = 2048


@dataclass(frozen=True)
class Type:
    bits: int
    is_float: bool = False
    length: int = 0  # of a vector

    def __str__(self) -> str:
        name = {16: "half", 32: "float", 64: "double"}[self.bits] if self.is_float else f"i{self.bits}"
        return f"<{self.length} x {name}>" if self.length else name

    def element(self) -> "Type":
        return replace(self, length=0)

    def integer(self, bits: int = 0) -> "Type":
        return Type(bits or self.bits, False, self.length)

    def size(self) -> int:
        return self.bits * max(1, self.length)

    def suffix(self) -> str:
        """As an overloaded intrinsic's name spells it."""
        return (f"v{self.length}" if self.length else "") + f"{'f' if self.is_float else 'i'}{self.bits}"

    def literal(self, *numbers: int) -> str:
        """The constant with these bits in its elements; one number serves them all."""
        words = [str(number % (1 << self.bits)) for number in numbers]
        if self.is_float:
            words = [f"bitcast (i{self.bits} {word} to {self.element()})" for word in words]
        if not self.length:
            return words[0]
        return "<" + ", ".join(f"{self.element()} {words[at % len(words)]}" for at in range(self.length)) + ">"


BOOLEAN, WORD = Type(1), Type(32)


@dataclass(frozen=True)
class Setting:
    """What the functions of one file share."""

    triple: str
    cpu: str
    level: str
    is_thorough: bool  # whether llc verifies them after each pass
    features: str = ""

    def is_gpu(self) -> bool:
        return self.triple.startswith("amdgcn")


def module_of(setting: Setting, functions: list[Function]) -> str:
    text = "".join(map(str, functions))
    globals_ = "".join(f"{name} = internal addrspace(3) global [{size} x i8] poison, align 16\n"
                       for name, size in (("@shared", 64 * SCRATCH), ("@counts", 32)) if name in text)
    return f'target triple = "{setting.triple}"\n{globals_}{text}'


@dataclass
class Maker:
    """Makes one function. Each operation is a method that emits instructions and gives a value of the type asked."""

    rng: random.Random
    setting: Setting
    convention: str = ""
    palette: list[Type] = field(default_factory=list)
    variables: dict[Type, list[str]] = field(default_factory=dict)
    assigned: dict[str, Type] = field(default_factory=dict)
    parameters: list[str] = field(default_factory=list)
    prologue: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    uniformity: float = 0.0
    count: int = 0
    slots: int = 0

    # ---- Choices

    def is_kernel(self) -> bool:
        return self.convention == "amdgpu_kernel"

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, words: str) -> str:
        return self.rng.choice(words.split())

    def width(self, most: int = 256) -> int:
        usual = self.rng.choice([1, 8, 8, 16, 16, 32, 32, 32, 64, 64])
        odd = self.rng.choice([self.rng.randint(2, 64), self.rng.randint(2, 130), 24, 48, 96, 128, 200, 256])
        return min(most, odd if self.chance(0.3) else usual)

    def any_type(self) -> Type:
        length = self.rng.choice([1, 2, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 16, 17]) if self.chance(0.4) else 0
        if self.chance(0.25):
            return Type(self.rng.choice([16, 32, 32, 64]), True, length)
        return Type(self.width(256 if length < 3 else 64), False, length)

    def known_type(self, fits: Callable[[Type], bool], otherwise: Type) -> Type:
        """By preference one that some variable has, so that results are used again."""
        known = [one for one in self.variables if fits(one)]
        return self.rng.choice(known) if known and self.chance(0.8) else otherwise

    def number(self, of: Type) -> int:
        if of.is_float:
            one, fraction = {16: (0x3c00, 10), 32: (0x3f800000, 23), 64: (0x3ff << 52, 52)}[of.bits]
            near = one + (self.rng.randint(-3, 6) << fraction) + (self.rng.choice([0, 0, 1, 2, 3]) << fraction - 2)
            return self.rng.choice([0, one, near, near, near]) | self.chance(0.3) << of.bits - 1
        power = 1 << self.rng.randrange(of.bits)
        return self.rng.choice([0, 1, -1, self.rng.randint(-20, 70), self.rng.randint(0, 8), power, power - 1, -power,
                                1 << of.bits - 1, self.rng.getrandbits(of.bits)])

    def constant(self, of: Type) -> str:
        return of.literal(*(self.number(of) for _ in range(1 if self.chance(0.6) else max(1, of.length))))

    # ---- Instructions and variables

    def name(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    def emit(self, text: str) -> str:
        result = self.name("%t")
        self.lines.append(f"  {result} = {text}\n")
        return result

    def do(self, text: str) -> None:
        self.lines.append(f"  {text}\n")

    def take(self) -> str:
        text, self.lines = "".join(self.lines), []
        return text

    def call(self, result: object, name: str, *arguments: str) -> str:
        return self.emit(f"call {result} @llvm.{name}({', '.join(arguments)})")

    def cast(self, operation: str, source: object, value: str, to: object) -> str:
        return value if source == to else self.emit(f"{operation} {source} {value} to {to}")

    def pointer(self, space: int) -> str:
        return f"ptr addrspace({space})" if self.setting.is_gpu() and space else "ptr"

    def offset(self, space: int, base: str, bytes_: object) -> str:
        return self.emit(f"getelementptr i8, {self.pointer(space)} {base}, i32 {bytes_}")

    def alignment(self) -> int:
        return self.rng.choice([1, 2, 4, 4, 8, 16, 16])

    def load(self, of: Type, space: int, address: str, align: int) -> str:
        """Only a store of the same type may have put a value there that is not whole bytes, so this loads bytes."""
        if of.bits % 8 == 0:
            return self.emit(f"load {of}, {self.pointer(space)} {address}, align {align}")
        padded, exact = Type(-(-of.size() // 8) * 8), Type(of.size())
        bits = self.cast("trunc", padded, self.load(padded, space, address, align), exact)
        return self.cast("bitcast", exact, bits, of)

    def slot(self, space: int, base: str, align: int) -> str:
        self.slots += 1
        return self.offset(space, base, self.slots * SLOT + align % 16)

    def input(self, of: Type) -> str:
        is_uniform = self.chance(self.uniformity)
        if self.chance(0.08):
            return self.constant(of)
        fits = of in (WORD, Type(64), Type(32, True), Type(32, False, 4))
        if self.is_kernel():
            fits = is_uniform and of.bits % 8 == 0
        elif self.convention != "amdgpu_cs":
            fits = not is_uniform and of.size() <= 128 and of.length != 1 and (not of.length or of.bits in (8, 16, 32))
        if fits and len(self.parameters) < 5 and self.chance(0.6):
            name = self.name("%a")
            self.parameters.append(f"{of} {'inreg ' * (is_uniform and self.convention == 'amdgpu_cs')}{name}")
            return name
        space, align = 4 if is_uniform else 1, self.alignment()
        return self.load(of, space, self.slot(space, "%common" if is_uniform else "%own", align), align)

    def variable(self, of: Type) -> str:
        name, interrupted = self.name("%v"), self.lines
        self.lines = self.prologue
        self.do(f"{name} = alloca {of}{', addrspace(5)' * self.setting.is_gpu()}")
        self.write(of, name, self.input(of))
        self.lines = interrupted
        self.variables.setdefault(of, []).append(name)
        return name

    def read(self, of: Type, variable: str) -> str:
        return self.emit(f"load {of}, {self.pointer(5)} {variable}")

    def write(self, of: Type, variable: str, value: str) -> None:
        self.do(f"store {of} {value}, {self.pointer(5)} {variable}")

    def value(self, of: Type) -> str:
        known = self.variables.get(of, [])
        if known and self.chance(0.5):
            return self.read(of, known[-1])
        return self.read(of, self.rng.choice(known) if known and self.chance(0.7) else self.variable(of))

    def operand(self, of: Type) -> str:
        return self.constant(of) if self.chance(0.3) else self.value(of)

    def below(self, of: Type, limit: int) -> str:
        """An integer from 0 to under the limit."""
        if self.chance(0.5) or limit >> of.bits:
            return of.literal(*(self.rng.randrange(limit) for _ in range(self.rng.choice([1, max(1, of.length)]))))
        masked = self.emit(f"and {of} {self.value(of)}, {of.literal((1 << (limit - 1).bit_length()) - 1)}")
        if limit & (limit - 1) == 0:
            return masked
        return self.call(of, f"umin.{of.suffix()}", f"{of} {masked}", f"{of} {of.literal(limit - 1)}")

    def condition(self) -> str:
        return self.value(BOOLEAN) if self.chance(0.4) else self.comparison(BOOLEAN)

    def intrinsic(self, of: Type, name: str, count: int, *rest: str) -> str:
        operands = [self.value(of)] + [self.operand(of) for _ in range(count - 1)]
        return self.call(of, f"{name}.{of.suffix()}", *(f"{of} {one}" for one in operands), *rest)

    # ---- Integers

    def arithmetic(self, of: Type) -> str:
        a, b = self.value(of), self.operand(of)
        a, b = (b, a) if self.chance(0.2) else (a, b)
        names = "fadd fsub fmul fadd fmul fdiv" if of.is_float else "add sub mul and or xor"
        return self.emit(f"{self.pick(names)} {of} {a}, {b}")

    def shift(self, of: Type) -> str:
        a, amount = self.operand(of), self.below(of, of.bits)
        if self.chance(0.1):
            return self.call(of, f"{self.pick('ushl sshl')}.sat.{of.suffix()}", f"{of} {a}", f"{of} {amount}")
        return self.emit(f"{self.pick('shl lshr ashr')} {of} {a}, {amount}")

    def division(self, of: Type) -> str:
        """The divisor is neither 0 nor -1. Wider divisions become library calls or loops before weir sees them."""
        if not 2 < of.bits <= 64 or of.length > 4:
            return self.arithmetic(of)
        if self.chance(0.5):
            number = self.number(of)
            divisor = of.literal(number if (number + 1) % (1 << of.bits) > 1 else 3)
        else:
            divisor = self.value(of)
            is_safe = self.emit(f"icmp ugt {of} {self.emit(f'add {of} {divisor}, {of.literal(1)}')}, {of.literal(1)}")
            divisor = self.emit(f"select {of.integer(1)} {is_safe}, {of} {divisor}, {of} {of.literal(3)}")
        return self.emit(f"{self.pick('udiv sdiv urem srem')} {of} {self.value(of)}, {divisor}")

    def integer_function(self, of: Type) -> str:
        name = self.pick("umin umax smin smax uadd.sat sadd.sat usub.sat ssub.sat abs ctlz cttz ctpop bitreverse "
                         "fshl fshr" + " bswap" * (of.bits % 16 == 0))
        if name in ("abs", "ctlz", "cttz"):
            return self.intrinsic(of, name, 1, "i1 false")
        return self.intrinsic(of, name, 1 if name in ("ctpop", "bitreverse", "bswap") else 2 + name.startswith("fsh"))

    def overflow(self, of: Type) -> str:
        source = self.source_type(of, False) if of.bits == 1 else of
        pair = f"{{{source}, {of.integer(1)}}}"
        both = self.call(pair, f"{self.pick('uadd sadd usub ssub umul smul')}.with.overflow.{source.suffix()}",
                         f"{source} {self.value(source)}", f"{source} {self.operand(source)}")
        result, flag = (self.emit(f"extractvalue {pair} {both}, {index}") for index in (0, 1))
        if of.bits == 1:
            return flag
        return self.emit(f"select {of.integer(1)} {flag}, {of} {self.operand(of)}, {of} {result}")

    def fixed_point(self, of: Type) -> str:
        if not 2 < of.bits <= 64:
            return self.arithmetic(of)
        name = self.pick("smul.fix umul.fix smul.fix.sat umul.fix.sat")
        return self.intrinsic(of, name, 2, f"i32 {self.rng.randrange(of.bits)}")

    def through_pointers(self, of: Type) -> str:
        spaces = [0, 1, 3, 4, 5] if self.setting.is_gpu() else [0]
        space, index = self.rng.choice(spaces), of.integer(self.rng.choice([8, 32, 64]))
        kind, flat = (f"<{of.length} x {one}>" if of.length else one for one in (self.pointer(space), "ptr"))
        a, b = (self.emit(f"inttoptr {of} {self.value(of)} to {kind}") for _ in "ab")
        a = self.emit(f"getelementptr {self.pick('i8 i32 i96')}, {kind} {a}, {index} {self.operand(index)}")
        is_first = self.emit(f"icmp {self.pick('eq ne ult sge')} {kind} {a}, {b}")
        chosen = self.emit(f"select {of.integer(1)} {is_first}, {kind} {a}, {kind} {b}")
        if self.setting.triple.endswith("hsa") and self.chance(0.5):
            kind, chosen = flat, self.cast("addrspacecast", kind, chosen, flat)
        return self.emit(f"ptrtoint {kind} {chosen} to {of}")

    def source_type(self, like: Type, is_float: bool, most: int = 256) -> Type:
        """A type of the same length."""
        most = min(most, MOST_BITS // max(1, like.length))
        fresh = Type(self.rng.choice([16, 32, 32, 64]) if is_float else self.width(most), is_float, like.length)
        return self.known_type(lambda one: (one.length, one.is_float) == (like.length, is_float) and one.bits <= most,
                               fresh)

    def comparison(self, of: Type) -> str:
        source = self.source_type(of, of.bits == 1 and self.chance(0.3))
        a, b = self.value(source), self.operand(source)
        if of.bits > 1:
            return self.call(of, f"{self.pick('ucmp scmp')}.{of.suffix()}.{source.suffix()}", f"{source} {a}",
                             f"{source} {b}")
        if not source.is_float:
            return self.emit(f"icmp {self.pick('eq ne ugt uge ult ule sgt sge slt sle')} {source} {a}, {b}")
        if self.chance(0.2):  # Both kinds of NaN or neither, since an operation may give either.
            classes = self.rng.getrandbits(8) << 2 | self.rng.choice([0, 3])
            return self.call(of, f"is.fpclass.{source.suffix()}", f"{source} {a}", f"i32 {classes}")
        predicate = self.pick("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une")
        return self.emit(f"fcmp {predicate} {source} {a}, {b}")

    def conversion(self, of: Type) -> str:
        widest = 128 if self.setting.is_gpu() else 64  # that converts to and from floats with no library call
        is_float = self.chance(0.5) if of.is_float else self.chance(0.25) and of.bits <= widest
        source = self.source_type(of, is_float, widest if of.is_float and not of.length else 64 if of.is_float else 256)
        value, grows = self.value(source), source.bits < of.bits
        if is_float and not of.is_float:
            name = f"{self.pick('fptosi fptoui')}.sat.{of.suffix()}.{source.suffix()}"
            return self.call(of, name, f"{source} {value}")
        if of.is_float:
            name = ("fpext" if grows else "fptrunc") if is_float else self.pick("sitofp uitofp")
            return self.cast(name, source, value, of)
        return self.cast(self.pick("zext sext") if grows else "trunc", source, value, of)

    def truncation(self, of: Type) -> str:
        """To an integer, from a float that is first brought into its range."""
        source = self.source_type(of, True)
        if not 8 <= of.bits <= 64:
            return self.conversion(of)
        name, value = self.pick("fptosi fptoui"), self.value(source)
        size = self.call(source, f"fabs.{source.suffix()}", f"{source} {value}")
        limit = self.cast("uitofp", of, of.literal(1 << of.bits - 1), source)
        fits = self.emit(f"fcmp olt {source} {size}, {limit}")
        chosen = value if name == "fptosi" else size
        return self.cast(name, source, self.emit(f"select {of.integer(1)} {fits}, {source} {chosen}, {source} "
                                                 f"{source.literal(0)}"), of)

    # ---- Floats

    def float_function(self, of: Type) -> str:
        name = self.pick("fabs sqrt floor ceil trunc rint round roundeven fneg copysign minimum maximum fma fma minnum "
                         "maxnum minimumnum maximumnum canonicalize" + " ldexp" * self.setting.is_gpu())
        if name == "fneg":
            return self.emit(f"fneg {of} {self.value(of)}")
        if name == "ldexp":
            power = of.integer(32)
            return self.call(of, f"ldexp.{of.suffix()}.{power.suffix()}", f"{of} {self.value(of)}",
                             f"{power} {self.operand(power)}")
        if name == "copysign" or name.endswith("num"):
            result = self.call(of, f"{name}.{of.suffix()}", f"{of} {self.no_nan(of)}", f"{of} {self.no_nan(of)}")
            return result if name == "copysign" else self.emit(f"fadd {of} {result}, {of.literal(0)}")  # either zero
        return self.intrinsic(of, name, 3 if name == "fma" else 2 if name.endswith("mum") else 1)

    def no_nan(self, of: Type) -> str:
        """A NaN's bits are not defined."""
        value = self.value(of)
        if not of.is_float:
            return value
        is_number = self.emit(f"fcmp ord {of} {value}, {value}")
        return self.emit(f"select {of.integer(1)} {is_number}, {of} {value}, {of} {self.constant(of)}")

    # ---- Any type

    def choice(self, of: Type) -> str:
        if self.chance(0.1):
            return self.emit(f"freeze {of} {self.value(of)}")
        kind = of.integer(1) if self.chance(0.5) else BOOLEAN
        chooser = self.comparison(kind) if self.chance(0.5) else self.value(kind)
        return self.emit(f"select {kind} {chooser}, {of} {self.operand(of)}, {of} {self.operand(of)}")

    def reinterpretation(self, of: Type) -> str:
        bits = self.rng.choice([bits for bits in (1, 2, 4, 8, 16, 24, 32, 64, of.size()) if of.size() % bits == 0
                                and of.size() // bits <= 32])
        fresh = Type(bits, False, of.size() // bits if bits < of.size() else 0)
        source = self.known_type(lambda one: one.size() == of.size() and one != of, fresh)
        return self.cast("bitcast", source, self.no_nan(source), of)

    def vector_of(self, element: Type) -> Type:
        length = min(self.rng.choice([2, 3, 4, 6, 8, 16, 32]), MOST_BITS // element.bits)
        return self.known_type(lambda one: one.length > 0 and one.element() == element, replace(element, length=length))

    def elements(self, of: Type) -> str:
        if of.size() > 256 and not of.length:
            return self.arithmetic(of)
        source, index = self.vector_of(of.element()), self.rng.choice([WORD, WORD, Type(64), Type(8)])
        if of.length and self.chance(0.5):
            mask = of.integer(32).literal(*(self.rng.randrange(2 * source.length) for _ in range(of.length)))
            return self.emit(f"shufflevector {source} {self.value(source)}, {source} {self.operand(source)}, "
                             f"{of.integer(32)} {mask}")
        if of.length:
            return self.emit(f"insertelement {of} {self.value(of)}, {of.element()} {self.operand(of.element())}, "
                             f"{index} {self.below(index, of.length)}")
        if self.chance(0.3) and of.is_float and source.length <= 8:
            name = f"vector.reduce.{self.pick('fadd fmul')}.{source.suffix()}"
            return self.call(of, name, f"{of} {self.operand(of)}", f"{source} {self.value(source)}")
        if self.chance(0.3) and not of.is_float and source.size() <= 512:
            name = self.pick("add mul and or xor umin umax smin smax")
            return self.call(of, f"vector.reduce.{name}.{source.suffix()}", f"{source} {self.value(source)}")
        return self.emit(f"extractelement {source} {self.value(source)}, {index} {self.below(index, source.length)}")

    # ---- Memory

    def place(self, align: int) -> tuple[int, str]:
        """Somewhere in the lane's output, its stack or a kernel's local memory, perhaps by way of a flat pointer."""
        space, base = self.rng.choice([(1, "%out"), (5, "%stack")] + [(3, "%local")] * self.is_kernel())
        address = self.offset(space, base, self.emit(f"mul i32 {self.below(WORD, 4)}, {align}"))
        if self.setting.triple.endswith("hsa") and self.chance(0.25):
            return 0, self.cast("addrspacecast", self.pointer(space), address, "ptr")
        return space, address

    def through_memory(self, of: Type) -> str:
        align = self.alignment()
        space, address = self.place(align)
        self.do(f"store {of} {self.no_nan(of)}, {self.pointer(space)} {address}, align {align}")
        return self.emit(f"load {'volatile ' * self.chance(0.7)}{of}, {self.pointer(space)} {address}, align {align}")

    def atomic(self, of: Type) -> str:
        if of.length or of.is_float or of.bits not in ((32, 64) if self.setting.is_gpu() else (8, 16, 32, 64)):
            return self.through_memory(of)
        # Nothing else writes here, since a store of an odd width leaves bits undefined.
        places = [(1, "%out"), (1, "%out.all")] + [(3, "@counts"), (3, "@counts")] * self.is_kernel()
        space, base = self.rng.choice(places)
        at = 8 * self.rng.randrange(4) - 32 * (space == 1)
        address = f"{self.pointer(space)} {self.offset(space, base, at)}"
        if self.chance(0.2):
            both = self.emit(f"cmpxchg {address}, {of} {self.operand(of)}, {of} {self.value(of)} monotonic monotonic")
            return self.emit(f"extractvalue {{{of}, i1}} {both}, 0")
        name = self.pick("xchg add sub and or xor min max umin umax")
        scope = 'syncscope("workgroup") ' * self.setting.is_gpu()
        return self.emit(f"atomicrmw {name} {address}, {of} {self.operand(of)} {scope}monotonic")

    def copy_or_fill(self) -> None:
        align, size = self.alignment(), self.rng.choice([1, 3, 7, 12, 16, 21, 40])
        target = f"{self.pointer(1)} align {align} {self.slot(1, '%out', align)}"
        if self.chance(0.5):
            self.do(f"call void @llvm.memset.inline({target}, i8 {self.operand(Type(8))}, i64 {size}, i1 false)")
        else:
            source = f"{self.pointer(1)} align {align} {self.slot(1, '%own', align)}"
            self.do(f"call void @llvm.memcpy.inline({target}, {source}, i64 {size}, i1 false)")

    # ---- Waves: operations across lanes, and operands that must be the same in all of them

    def across_lanes(self, of: Type) -> str:
        if of in (WORD, Type(64)) and self.chance(0.5):
            lanes = Type(32 if self.setting.cpu.startswith("gfx1") and "wave64" not in self.setting.cpu else 64)
            mask = self.call(lanes, f"amdgcn.ballot.{lanes.suffix()}", f"i1 {self.condition()}")
            return self.cast("zext" if lanes.bits < of.bits else "trunc", lanes, mask, of)
        if of.bits in (16, 32, 64) and of.length != 1:
            return self.intrinsic(of, "amdgcn.readfirstlane", 1)
        return self.choice(of)

    def with_descriptor(self, of: Type) -> str:
        four, eight = Type(32, False, 4), Type(32, False, 8)
        if of.bits != 32 or of.length not in (0, 2, 3, 4):
            return self.conversion(of)
        kind = self.pick("raw struct scalar image")
        if kind == "image" and of.is_float:
            return self.call(of, "amdgcn.image.sample.lz.2d", f"i32 {(1 << max(1, of.length)) - 1}",
                             *(f"float {self.no_nan(Type(32, True))}" for _ in "st"), f"{eight} {self.value(eight)}",
                             f"{four} {self.value(four)}", "i1 false", "i32 0", "i32 0")
        operands = [f"{four} {self.value(four)}"]
        for _ in range({"scalar": 1, "struct": 3}.get(kind, 2)):
            aligned = self.emit(f"and i32 {self.operand(WORD)}, 65532")
            operands.append("i32 " + self.emit(f"add i32 {aligned}, {self.pick('0 0 4 64 4092 5000')}"))
        family = {"scalar": "s", "struct": "struct"}.get(kind, "raw")
        return self.call(of, f"amdgcn.{family}.buffer.load", *operands, "i32 0")

    def indirect_call(self, of: Type) -> str:
        if of.size() > 128 or of.length == 1 or (of.length and of.bits not in (8, 16, 32)) or self.is_kernel():
            return self.arithmetic(of)
        callee = self.emit(f"inttoptr i64 {self.value(Type(64))} to ptr")
        convention = "amdgpu_gfx " * self.setting.triple.endswith("pal")
        return self.emit(f"call {convention}{of} {callee}({of} {self.no_nan(of)})")

    # ---- Statements

    def expression(self, of: Type) -> str:
        ways = [self.arithmetic] * 4 + [self.conversion, self.choice, self.elements] * 2 + [self.reinterpretation]
        if of.is_float:
            ways += [self.float_function] * 5
        elif of.bits == 1:
            ways += [self.comparison] * 8 + [self.overflow, self.integer_function]
        else:
            ways += [self.shift, self.integer_function] * 3
            ways += [self.division, self.overflow, self.comparison, self.truncation]
            ways.append(self.fixed_point if self.chance(0.5) else self.through_pointers)
        if self.chance(0.08):
            ways = [self.through_memory, self.through_memory, self.atomic, self.indirect_call]
        if self.setting.is_gpu() and self.chance(0.12):
            ways = [self.across_lanes, self.with_descriptor, self.with_descriptor]
        return self.rng.choice(ways)(of)

    def assignment(self) -> Statement:
        of = self.rng.choice(self.palette)
        result, known = self.expression(of), self.variables.get(of, [])
        variable = self.rng.choice(known) if known and self.chance(0.6) else self.variable(of)
        self.variables[of].remove(variable)
        self.variables[of].append(variable)
        self.write(of, variable, result)
        self.assigned[variable] = of
        return Statement((self.take(),))

    def output(self, variable: str) -> Statement:
        of, align = self.assigned[variable], self.alignment()
        self.do(f"store {of} {self.read(of, variable)}, {self.pointer(1)} {self.slot(1, '%out', align)}, align {align}")
        return Statement((self.take(),))

    def branches(self, depth: int, loop: Optional[str]) -> Statement:
        label, arms = self.name("b"), 3 if self.chance(0.15) else 2
        if arms == 2:
            self.do(f"br i1 {self.condition()}, label %{label}.0, label %{label}.1")
        else:
            self.do(f"switch i32 {self.emit(f'and i32 {self.value(WORD)}, 7')}, label %{label}.0 ["
                    + " ".join(f"i32 {case}, label %{label}.{1 + case % 2}" for case in (0, 1, 2, 3, 5)) + "]")
        head = f"{self.take()}{label}.0:\n"
        texts = (head, *(f"  br label %{label}.{arms}\n{label}.{arm + 1}:\n" for arm in range(arms)))
        return Statement(texts, tuple(self.body(self.rng.randint(arm == 0, 3), depth, loop) for arm in range(arms)))

    def loop(self, depth: int) -> Statement:
        """It goes round at most four times, and its counter is a variable that only others may read."""
        label = self.name("b")
        self.prologue.append(f"  %{label}.count = alloca i32{', addrspace(5)' * self.setting.is_gpu()}\n")
        limit = self.emit(f"and i32 {self.value(WORD)}, 3")
        self.write(WORD, f"%{label}.count", "0")
        head = f"{self.take()}  br label %{label}\n{label}:\n"
        body = self.body(self.rng.randint(1, 4), depth, label)
        count, seen = self.read(WORD, f"%{label}.count"), self.variable(WORD)
        self.write(WORD, seen, count)
        self.assigned[seen] = WORD
        self.write(WORD, f"%{label}.count", self.emit(f"add i32 {count}, 1"))
        self.do(f"br i1 {self.emit(f'icmp ult i32 {count}, {limit}')}, label %{label}, label %{label}.end")
        return Statement((head, f"  br label %{label}.next\n{label}.next:\n{self.take()}{label}.end:\n"), (body,), True)

    def jump(self, loop: Optional[str]) -> Statement:
        label = self.name("b")
        target = f"{loop}.{self.pick('end end next')}" if loop and self.chance(0.8) else "return"
        self.do(f"br i1 {self.condition()}, label %{target}, label %{label}")
        return Statement((f"{self.take()}{label}:\n",), jumps=target != "return")

    def statement(self, depth: int, loop: Optional[str]) -> Statement:
        if depth < 3 and self.chance(0.2):
            return self.branches(depth + 1, loop) if self.chance(0.55) else self.loop(depth + 1)
        if self.chance(0.2 if loop else 0.01):
            return self.jump(loop)
        if self.assigned and self.chance(0.08):
            return self.output(self.rng.choice(list(self.assigned)))
        if self.chance(0.01):
            self.copy_or_fill()
            return Statement((self.take(),))
        return self.assignment()

    def body(self, count: int, depth: int, loop: Optional[str]) -> Body:
        return tuple(self.statement(depth, loop) for _ in range(count))

    def share_out(self) -> None:
        """Gives each lane memory of its own."""
        lane = "0"
        if self.is_kernel():
            lane = self.call(WORD, "amdgcn.workitem.id.x")
            self.do(f"%local = getelementptr [{SCRATCH} x i8], {self.pointer(3)} @shared, i32 {lane}")
        elif self.setting.is_gpu():
            for half in ("lo", "hi"):
                lane = self.call(WORD, f"amdgcn.mbcnt.{half}", "i32 -1", f"i32 {lane}")
        for name, index in (("%own", lane if self.is_kernel() else "0"), ("%out", lane)):
            self.do(f"{name} = getelementptr [65536 x i8], {self.pointer(1)} {name}.all, i32 {index}")

    def function(self, name: str) -> Function:
        conventions = {"amdpal": ["amdgpu_cs", "amdgpu_cs", "amdgpu_gfx"], "amdhsa": ["amdgpu_kernel", ""]}
        self.convention = self.rng.choice(conventions.get(self.setting.triple.rpartition("-")[2], [""]))
        self.uniformity = self.rng.choice([0.1, 0.5, 0.7, 0.95]) if self.setting.is_gpu() else 0.0
        self.palette = [self.any_type() for _ in range(self.rng.randint(1, 3))] * 2 + [BOOLEAN, WORD]
        body = self.body(self.rng.randint(3, 8), 0, None)
        body += tuple(self.output(variable) for variable in self.assigned)
        pointers = [f"{self.pointer(4)} {'inreg ' * self.convention.endswith(('cs', 'gfx'))}%common"]
        self.do(f"%stack = alloca [{SCRATCH} x i8], align 16{', addrspace(5)' * self.setting.is_gpu()}")
        pointers += [f"{self.pointer(1)} %own.all", f"{self.pointer(1)} %out.all"]
        self.share_out()
        head = f"define {self.convention} void @{name}({', '.join(pointers + self.parameters)}) {{\n"
        return Function(name, head + self.take() + "".join(self.prologue), body,
                        "  br label %return\nreturn:\n  ret void\n}\n")


def make_function(seed: int, setting: Setting) -> Function:
    return Maker(random.Random(seed), setting).function(f"seed{seed}")
