"""The tool rewrites the program's code for speed, and changes none of its results or counts."""

import os
import re
import signal

import pytest

from harness import build_text, cachegrind, tool, valgrind, workloads
from harness.core import kernel, needs_x86_64_v3
from harness.random_arithmetic import random_arithmetic

SEEDS = range(int(os.environ.get("SEEDS", 12)))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_arithmetic_gives_the_same_bits_and_counts(seed):
    needs_x86_64_v3()
    program = build_text(random_arithmetic(seed), "-static", "-nostdlib", name="arithmetic.S")
    bare, oracle, ours = valgrind("none", program), cachegrind(program), tool(program)
    assert len(bare.stdout) > 10000
    plainer = tool("--host-extensions=no", program)
    assert plainer.profile.cost() == ours.profile.cost()
    others = [tool(option, program) for option in ("--instr-atstart=no", "--cache-sim=no")]
    for result in (ours, plainer, *others):
        agreeing = os.path.commonprefix([result.stdout, bare.stdout])
        assert len(agreeing) == len(bare.stdout) == len(result.stdout)
    # Cachegrind also lists lines that it translated and never ran.
    by_line = [result.profile.group(lambda item: item.line) for result in (ours, oracle)]
    assert by_line[0] == {line: costs for line, costs in by_line[1].items() if costs.total()}


@pytest.mark.parametrize("flags", ["-O2", "-O3 -march=x86-64-v3"])
def test_libm_gives_the_same_bits_even_when_signals_interrupt_it(flags):
    if "v3" in flags:
        needs_x86_64_v3()
    program = kernel("maths.c", *flags.split(), "-lm")
    bare = valgrind("none", program).stdout
    assert len(set(bare.split())) >= 10
    assert tool(program).stdout == bare
    interrupted = tool(program, "interrupted")
    assert interrupted.stdout == bare and interrupted.profile.callers("interrupt")["<signals>"] > 3


def test_long_doubles_are_rounded_as_valgrind_rounds_them():
    program = kernel("long_doubles.c")
    bare = valgrind("none", program).stdout
    assert len(set(bare.split())) > 200 and tool(program).stdout == bare


@pytest.mark.parametrize("function, number", [("load", signal.SIGSEGV), ("divide", signal.SIGFPE)])
def test_a_fault_is_reported_in_its_own_function(function, number):
    result = tool(kernel("faults.c"), function, status=-number)
    assert re.findall(r"(?:at|by) 0x\w+: (\w+)", result.stderr)[:2] == [function, "main"]
    assert result.profile.callers(function) == {"main": 1001}


def test_a_program_can_resume_after_faults_given_precise_registers():
    precise = [f"--px-{scope}=allregs-at-mem-access" for scope in ("default", "file-backed")]
    result = tool(*precise, kernel("faults.c"), "resume")
    assert result.stdout == f"{sum(range(64))}\n"
    assert result.profile.callers("allow_writing") == {"<signals>": 64}


@pytest.mark.parametrize("workload", [workloads.sqlite3, workloads.particles],
                         ids=lambda workload: workload.__name__)
def test_the_paths_for_other_hosts_give_the_same_profile(workload):
    found = []
    for choice in ("--inline-code=yes", "--inline-code=no", "--host-extensions=no"):
        profile = tool(choice, "--dump-instr=yes", *workload(0.01)).profile
        found.append((profile.group(lambda item: (item.function, item.address)),
                      profile.group(lambda call: call[:-1], profile.calls)))
    assert found[0] == found[1] == found[2]
