"""The tool's optimiser gives the IR that Valgrind's own does, which --sanity-level=2 selects."""

import re
from pathlib import Path

import pytest

from harness import build_text, tool, workloads

PROGRAMS = {workloads.sqlite3: 0.01, workloads.particles: 0}
SETTINGS = ["--px-default=unwindregs-at-mem-access", "--px-default=allregs-at-mem-access",
            "--px-default=allregs-at-each-insn", "--vex-iropt-level=0", "--vex-iropt-level=1",
            "--smc-check=all"]
TEMPORARY = re.compile(r"\bt\d+\b")
COPY = re.compile(r"(t\d+) = (t\d+|0x\w+:I\d+)")


def without_names(statements):
    """Drops no-ops and copies, and numbers the temporaries as they appear."""
    names = {}

    def rename(match):
        return names.setdefault(match[0], f"v{len(names) - copies}")

    kept = []
    copies = 0
    for statement in statements:
        if copy := COPY.fullmatch(statement):
            names[copy[1]] = TEMPORARY.sub(rename, copy[2])
            copies += 1
        elif statement != "IR-NoOp":
            kept.append(TEMPORARY.sub(rename, statement))
    return kept


def optimised_blocks(*words):
    """The statements of each block, by its first instruction."""
    tool("--trace-flags=01000000", "--trace-notbelow=0", "--log-file=trace", *words)
    trace = Path("trace").read_text()
    blocks = [[line.strip() for line in body.splitlines()]
              for body in re.findall(r"IRSB \{(?:\s+t\d+:\w+)*\s+([^\0]*?)\n\}", trace)]
    return {next(line for line in block if "IMark" in line): block for block in blocks}


def assert_same_blocks(*words):
    ours, theirs = optimised_blocks(*words), optimised_blocks("--sanity-level=2", *words)
    assert not ours.keys() ^ theirs.keys() and len(ours) > 1000
    for start, block in ours.items():
        assert without_names(block) == without_names(theirs[start])
    return sum(block != theirs[start] for start, block in ours.items()) / len(ours)


@pytest.mark.parametrize("workload", PROGRAMS, ids=lambda workload: workload.__name__)
def test_real_programs_get_the_same_blocks_mostly_from_our_optimiser(workload):
    share_renamed = assert_same_blocks(*workload(PROGRAMS[workload]))
    assert share_renamed > 0.7


@pytest.mark.parametrize("setting", SETTINGS)
def test_valgrinds_settings_have_their_usual_effect(setting):
    assert_same_blocks(setting, "/bin/true")


def test_overlapping_registers_and_branches_that_are_decided_early():
    parts = ["%al", "%ah", "%ax", "%eax", "%rax"]
    steps = [step for part in parts
             for step in (f"mov (%rsp), {part}", f"mov {part}, -8(%rsp)", f"not {part}")]
    steps += ["xor %ecx, %ecx; jrcxz 1f; 1:", "mov $1, %ecx; jrcxz 1f; 1:",
              "cmp %eax, %eax; je 1f; 1:"]
    blocks = [f"{first}; {second}; {third}; call nothing"
              for first in steps for second in steps for third in steps]
    text = "\\n".join([".globl main", "nothing: ret", "main:", *blocks, "xor %eax, %eax; ret"])
    assert_same_blocks(build_text(f'__asm__(".text\\n{text}");'))
