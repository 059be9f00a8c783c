"""On single-threaded programs all nine counters equal Cachegrind's, and calls equal Callgrind's."""

import collections
import re

import pytest

from harness import GEOMETRY, build, build_text, cachegrind, callgrind, tool, workloads
from harness.random_program import random_program

GEOMETRIES = {
    "usual": GEOMETRY,
    "tiny": ("--I1=512,2,32", "--D1=512,2,32", "--LL=4096,4,32"),
    "direct": ("--I1=4096,1,64", "--D1=4096,1,64", "--LL=65536,1,64"),
    "12-way": ("--I1=32768,8,64", "--D1=49152,12,64", "--LL=1310720,10,128"),
}
EXTREME_GEOMETRIES = {
    "two-lines": ("--I1=64,1,32", "--D1=64,2,32", "--LL=256,2,32"),
    "one-set": ("--I1=1024,16,64", "--D1=2048,32,64", "--LL=8192,128,64"),
    "mixed-lines": ("--I1=2048,2,128", "--D1=1536,3,64", "--LL=16384,4,32"),
    "odd-ways": ("--I1=2560,5,64", "--D1=3584,7,64", "--LL=20480,5,64"),
    "long-lines": ("--I1=2048,4,256", "--D1=4096,4,128", "--LL=32768,8,512"),
}
SMALL = {workloads.bzip2: 0.02, workloads.xz: 0.02, workloads.sqlite3: 0.01,
         workloads.python3: 0.01, workloads.cc1plus: 0, workloads.particles: 0}
# A stub is a jump or two, and five instructions more the first time, when it binds.
MOST_STUB_INSTRUCTIONS = 7


def plain_name(function):
    """A name on which the tools agree. Ours are kinder to Fortran, and to unnamed code."""
    name = re.sub(r"'\d+$|\.cold(\.\d+)?$| \[clone \.cold(\.\d+)?\]", "", function.name)
    name = re.sub(r"^__(\w+)_MOD_", r"\1::", name)
    if re.match(r"0x|\?\?\?|\(below main\)|__libc_start_|_start$|MAIN(__)?$", name):
        return "???"
    return name


def assert_equal_by_function(ours, theirs):
    """Stubs, which Cachegrind leaves unnamed, are all that may set a function's counts apart."""
    mine, reference = (profile.group(lambda item: plain_name(item.function))
                       for profile in (ours, theirs))
    calls_made = collections.Counter()
    for call in ours.calls:
        calls_made[plain_name(call.caller)] += call.count
    exact = 0
    for name in (mine.keys() | reference.keys()) - {"???"}:
        stub_instructions = mine[name].Ir - reference[name].Ir
        if stub_instructions == 0:
            assert mine[name] == reference[name], name
            exact += 1
        else:
            assert mine[name] >= reference[name], name
            assert stub_instructions <= MOST_STUB_INSTRUCTIONS * calls_made[name], name
    assert exact > 100


@pytest.mark.parametrize("geometry", GEOMETRIES)
@pytest.mark.parametrize("workload", SMALL, ids=lambda workload: workload.__name__)
def test_real_programs_count_as_under_cachegrind(workload, geometry):
    command = workload(SMALL[workload])
    theirs = cachegrind(*command, geometry=GEOMETRIES[geometry])
    ours = tool(*command, geometry=GEOMETRIES[geometry])
    assert ours.stdout == theirs.stdout
    assert ours.profile.total == theirs.profile.total
    assert_equal_by_function(ours.profile, theirs.profile)


@pytest.mark.parametrize("options", [
    ["--dump-instr=yes", "--collect-jumps=yes"], ["--region=BZ2_*"]], ids=" ".join)
def test_recording_more_changes_no_count(options):
    command = workloads.bzip2(0.02)
    assert tool(*options, *command).profile.total == cachegrind(*command).profile.total


@pytest.mark.parametrize("seed, geometry", enumerate(2 * [*GEOMETRIES, *EXTREME_GEOMETRIES]))
def test_every_instruction_of_a_random_program_counts_as_under_cachegrind(seed, geometry):
    program = build_text(random_program(seed), "-static", "-nostdlib", name="random.S")
    shape = {**GEOMETRIES, **EXTREME_GEOMETRIES}[geometry]
    theirs = cachegrind(program, geometry=shape)
    for extensions in ("yes", "no"):
        ours = tool(f"--host-extensions={extensions}", program, geometry=shape)
        assert ours.stdout == theirs.stdout != ""
        by_line = [run.profile.group(lambda item: item.line) for run in (ours, theirs)]
        assert len(by_line[1]) > 500
        for line in sorted({*by_line[0], *by_line[1]}):
            assert by_line[0][line] == by_line[1][line], f"line {line}"


def call_counts(profile):
    counts = collections.Counter()
    for call in profile.calls:
        counts[plain_name(call.caller), plain_name(call.callee)] += call.count
    return counts


@pytest.mark.parametrize("command, prefix", [
    (lambda: workloads.bzip2(0.02), "BZ2_"),
    (lambda: [build("samples/columns.cpp"), 100], ("main", "sum_", "operator ", "malloc", "_int_")),
], ids=["bzip2", "columns"])
def test_call_counts_equal_callgrinds(command, prefix):
    """Callgrind takes stubs that it does not know for functions, unless binding skips them."""
    ours, theirs = (call_counts(run(*command(), env={"LD_BIND_NOW": 1}).profile)
                    for run in (tool, callgrind))
    edges = [edge for edge in {*ours, *theirs} if all(name.startswith(prefix) for name in edge)]
    assert len(edges) >= 5
    assert {edge: ours[edge] for edge in edges} == {edge: theirs[edge] for edge in edges}


def test_each_function_of_sqlite_is_called_as_often_as_under_callgrind():
    """Callers differ, since Callgrind cannot see a tail call into a function that has no symbol.
    It also takes a loop back to a function's first instruction for recursion."""
    ours, theirs, looping = collections.Counter(), collections.Counter(), set()
    for counts, run in ((ours, tool), (theirs, callgrind)):
        profile = run(*workloads.sqlite3(0.01), env={"LD_BIND_NOW": 1}).profile
        for (caller, callee), count in call_counts(profile).items():
            counts[callee] += count
            if caller == callee:
                looping.add(callee)
    names = [name for name in {*ours, *theirs} - looping if name.startswith("sqlite3")]
    assert len(names) > 300
    assert {name: ours[name] for name in names} == {name: theirs[name] for name in names}
