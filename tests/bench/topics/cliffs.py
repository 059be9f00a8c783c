"""Other geometries, more detail and many threads, as time over the plain case's"""

import os
import re

from bench.measuring import under
from harness.workloads import headers, program

# Longer lines in a cache of the same size are fewer, and a program may then miss far more often.
LONG_LINES = {
    "128 B lines": ["--I1=32K,8,128", "--D1=32K,8,128", "--LL=8M,16,128"],
    "128 B lines, as many": ["--I1=64K,8,128", "--D1=64K,8,128", "--LL=16M,16,128"],
}
CASES = {
    "12 ways": ["--D1=48K,12,64", "--LL=32M,16,64"],
    "odd sets": ["--I1=40K,8,64", "--D1=40K,8,64", "--LL=10M,16,64"],
    **LONG_LINES,
    "instructions and jumps": ["--dump-instr=yes", "--collect-jumps=yes"],
}


def options(bench):
    ratios, misses = [], []
    for name, command in bench.workloads("columns", "matmul", "bzip2", "sqlite3", scale=0.5):
        runs = bench.compare(name, {case: under("beachcache", command, *flags)
                                    for case, flags in {"plain": [], **CASES}.items()})
        plain = runs["plain"].seconds
        ratios.append([name, plain, *(runs[case].seconds / plain for case in CASES)])
        misses.append([name, *(re.search(r"D1 (\S+) misses", runs[case].stderr[0])[1]
                               for case in ["plain", *LONG_LINES])])
    bench.table(["workload", "plain s", *CASES], ratios)
    bench.table(["D1 misses", "plain", *LONG_LINES], misses)
    for column, case in enumerate(CASES, 2):
        bench.goal(f"{case}, highest", max((row[column] for row in ratios), default=0.0),
                   at_most=1.25)


def threads(bench):
    """pigz itself does more work with more threads, which --tool=none shows. One core shows what
    is left without the cost of moving between cores at each change of thread."""
    sorting, text = program("tests/bench/programs/sorting.c", "-O2", "-pthread"), headers(8)
    one_core = ["taskset", "-c", min(os.sched_getaffinity(0))]
    rows = []
    for name, prefix, command in [
            ("sorting", [], lambda count: [sorting, count]),
            ("sorting, on one core", one_core, lambda count: [sorting, count]),
            ("pigz", [], lambda count: ["pigz", f"-p{count}", "-b32", "-c", text])]:
        tools = ("none", "beachcache")
        runs = bench.compare(name, {f"{tool} {count}": [*prefix, *under(tool, command(count))]
                                    for tool in tools for count in (1, 64)})
        rows.append([name, *(runs[f"{tool} 64"].seconds / runs[f"{tool} 1"].seconds
                             for tool in tools)])
    bench.table(["64 threads over 1", *tools], rows)
    bench.goal("the same sorting on 64 threads", rows[0][-1], at_most=1.25)


def run(bench):
    options(bench)
    threads(bench)
