"""Seeded assembly programs that use most of the instruction set, and print what they get.

The tool rewrites such code to make it faster. Results are observed only now and then, since an
observation is a use, and the risk lies in what looks unused.

Registers: rbp points to the data, r15 to the end of the output, and r14 counts the rounds.
"""

import random
import struct

from . import instruction_forms as forms
from .random_program import assembly_function

REGISTERS = [("rax", "eax", "ax", "al"), ("rbx", "ebx", "bx", "bl"), ("rcx", "ecx", "cx", "cl"),
             ("rdx", "edx", "dx", "dl"), ("rsi", "esi", "si", "sil"), ("rdi", "edi", "di", "dil"),
             *((f"r{n}", f"r{n}d", f"r{n}w", f"r{n}b") for n in range(8, 14))]
CONDITIONS = "o no b ae e ne be a s ns p np l ge le g".split()
AWKWARD_DOUBLES = [0, 1 << 63, 1, 0xfffffffffffff, 0x7ff0 << 48, 0xfff0 << 48, 0x7ff8 << 48 | 5,
                   0xfff8 << 48, 0x7ff0 << 48 | 9, (0x7ff0 << 48) - 1, (1 << 64) - 1]
AWKWARD_FLOATS = [0, 1 << 31, 1, 0x7f800000, 0xff800000, 0x7fc00003, 0x7f800001, 0x7f7fffff]
CONSTANTS, SCRATCH, ROUNDS = 128, 16, 30
DISPLACEMENTS = [-1, -128, -129, 127, 128, 255, 256, 0x8000, -0x8000, 0xffff, 0x40000000,
                 0x7fffefff, 0x7ffffff8, 0x7fffffff, -0x7fffffff, -0x80000000]
FEW_VECTORS, ALL_VECTORS = (0, 1, 2, 9, 15), range(16)


def _fill(rng, template, vectors):
    size = rng.randrange(4)
    columns = dict(a=size, b=size, Q=0, d=1, D=1, h=2, H=2)
    q, e, _, t = (f"%{name}" for name in rng.choice(REGISTERS))
    offset = 16 * rng.randrange((CONSTANTS + SCRATCH) // 2)
    return template.format(
        **{name: f"%{rng.choice(REGISTERS)[column]}" for name, column in columns.items()},
        **{name: f"%{rng.choice('abcd')}{rng.choice('lh')}" for name in "uv"},
        **{name: rng.choice(vectors) for name in "xyz"},
        **{name: rng.randrange(end)
           for name, end in dict(i=128, j=16, k=4, l=4, n=256, r=4).items()},
        q=q, e=e, t=t, c=rng.choice(CONDITIONS), f=rng.choice(DISPLACEMENTS), s=rng.randint(1, 4),
        m=rng.choice([f"{offset}(%rbp)", f"data+{offset}(%rip)"]),
        w=f"{8 * (CONSTANTS + rng.randrange(SCRATCH))}(%rbp)")


def _shuffled_forever(rng, templates):
    """No template comes twice before all have come, so that few seeds reach them all."""
    while True:
        yield from rng.sample(templates, len(templates))


def _stretch(rng, decks, vectors, branching, depth=0):
    lines = []
    for _ in range(rng.randrange(4) if depth else 300):
        if depth < 2 and rng.random() < branching:
            label = f".L{rng.getrandbits(48)}"
            jump = rng.choice([*CONDITIONS, "mp"])
            lines += [f"j{jump} {label}", _stretch(rng, decks, vectors, branching, depth + 1),
                      f"{label}:"]
        else:
            lines.append(_fill(rng, next(rng.choice(decks)), vectors))
    return "\n".join(lines)


def _print_everything():
    words = [*(f"%{names[0]}" for names in REGISTERS),
             *(f"{8 * (CONSTANTS + index)}(%rbp)" for index in range(SCRATCH))]
    return "\n".join([*(f"pushq {word}\npopq (%r15)\nlea 8(%r15), %r15" for word in words),
                      *(f"vmovdqu %ymm{n}, (%r15)\nlea 32(%r15), %r15" for n in ALL_VECTORS)])


def _body(rng):
    def decks(*groups):
        return [_shuffled_forever(rng, group) for group in groups]

    producers, observations = decks(forms.PRODUCERS), decks(forms.OBSERVATIONS)
    flags = producers * 2 + decks(forms.CONSUMERS) + decks(forms.MOVES) * 2 + observations
    lanes = decks(forms.VECTORS) * 8 + producers + observations
    integers = decks(forms.INTEGERS) * 6 + decks(forms.ACCESSES) + observations
    # Without fresh values, all vectors would soon be zeros or NaNs.
    fresh = decks(["vmovdqu {m}, %ymm{x}"]) * 2 + observations * 2
    packed, floats = decks(forms.PACKED) * 8 + fresh, decks(forms.FLOATS) * 8 + fresh
    mixtures = [flags, lanes, flags + lanes, integers, integers + flags, decks(forms.CHAINS),
                packed, floats, packed + floats + lanes + integers + decks(forms.BULKY) * 3,
                decks(forms.MMX) * 4 + integers[-3:]]

    def stretch(mixture):
        vectors, branching = rng.choice([FEW_VECTORS, ALL_VECTORS]), rng.choice([0, 0.03, 0.15])
        return f"{_stretch(rng, mixture, vectors, branching)}\n{_print_everything()}"

    # Valgrind fails on a block that has both x87 instructions and masked moves.
    return "\n".join([*map(stretch, mixtures), "fninit",
                      *(f"fldl {8 * index}(%rbp)" for index in range(5)),
                      stretch(decks(forms.X87) * 8 + producers)])


def _constant(rng):
    return rng.choice([
        rng.choice(AWKWARD_DOUBLES), rng.choice(AWKWARD_FLOATS) << 32 | rng.choice(AWKWARD_FLOATS),
        *struct.unpack("QQ", struct.pack("dff", *(rng.uniform(-9, 9) for _ in range(3)))),
        *struct.unpack("Q", struct.pack("d", rng.uniform(-1, 1))), rng.getrandbits(64),
        rng.choice(DISPLACEMENTS) % (1 << 64)])


def random_arithmetic(seed):
    rng = random.Random(seed)
    body = _body(rng)
    clear = "\n".join(f"xor %{names[1]}, %{names[1]}" for names in REGISTERS)
    start = (f"{clear}\nmov $data, %ebp\nmov $output, %r15d\nmov $stack, %esp\n"
             f"mov ${ROUNDS}, %r14d\n1:\n{body}\n"
             # Each round starts from other constants.
             f"push (%rbp)\nlea 8(%rbp), %rsi\nmov %rbp, %rdi\nmov ${CONSTANTS - 1}, %ecx\n"
             "rep movsq\npop (%rdi)\ndec %r14d\njnz 1b\n"
             "mov $1, %eax\nmov $1, %edi\nmov $output, %esi\nmov %r15, %rdx\nsub %rsi, %rdx\n"
             "syscall\nmov $60, %eax\nxor %edi, %edi\nsyscall")
    constants = "\n".join(f".quad {_constant(rng)}" for _ in range(CONSTANTS + SCRATCH + 4))
    return (f".data\n.balign 4096\ndata:\n{constants}\n.skip 4096\nstack:\n"
            f".bss\noutput: .skip {1 << 22}\n"
            f".text\n{assembly_function('_start', start)}{assembly_function('leaf', 'ret')}")
