"""Loops that each press on one weak point, beside the peers"""

import subprocess

from bench.peers import compare_with_peers
from harness.workloads import program


def commands():
    yield "matmul, 512", [program("samples/matmul.c", "-O2"), "naive", 512]
    loops = program("tests/bench/programs/hard_loops.c", "-O2")
    for name in subprocess.check_output([loops], text=True).splitlines():
        yield name, [loops, name]


def run(bench):
    compare_with_peers(bench, commands())
