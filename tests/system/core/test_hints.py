"""Lines that share a hint, as those a multiple of 1 MiB apart do, are still simulated exactly."""

import re

import pytest

from harness import build_text, cachegrind, tool

# Eleven arrays want the same hints and the same sets, and the first two are used most.
WANDER = """
static volatile char arrays[11][1 << 22] __attribute__((aligned(4096)));
__attribute__((noipa)) void wander(unsigned long *seed, long steps) {
    unsigned long random = *seed;
    while (steps--) {
        random = random * 6364136223846793005 + 1442695040888963407;
        unsigned long which = (random >> 40) % (random >> 61 ? 2 : 11);
        arrays[which][(random >> 20) % 2 * 64 + (random >> 30) % 3 * 4096];
    }
    *seed = random;
}
"""
ALONE = WANDER + """
#include <stdlib.h>
int main(int argc, char **argv) { wander(&(unsigned long){1}, atol(argv[1])); }
"""
TAKING_TURNS = WANDER + """
#include <pthread.h>
#include <sched.h>
static void *work(void *seed) {
    for (int round = 0; round < 300; round++) {
        wander(seed, 100);
        sched_yield();
    }
    return 0;
}
int main(void) {
    pthread_t threads[3];
    static unsigned long seeds[] = {1, 2, 3};
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, &seeds[i]);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
}
"""


@pytest.mark.parametrize("d1", ["32768,8,64", "49152,12,64", "14336,7,32"])
@pytest.mark.parametrize("steps, skews", [(100_000, False), (12_000_000, True)])
def test_counts_equal_cachegrinds_before_and_after_the_skew(d1, steps, skews):
    program = build_text(ALONE, "-O2", "-static")
    geometry = ("--I1=32768,8,64", f"--D1={d1}", "--LL=1048576,16,64")
    ours = tool("--stats=yes", program, steps, geometry=geometry)
    assert ours.profile.total == cachegrind(program, steps, geometry=geometry).profile.total
    assert (re.search(r"transtab: discarded +(\d+)", ours.stderr)[1] != "0") == skews


def test_a_thread_finds_its_lines_after_others_have_taken_their_hints():
    """The portable code searches the set whenever a hint is wrong."""
    program = build_text(TAKING_TURNS, "-O2", "-pthread", "-static")
    ours, searched = (
        tool("--fair-sched=yes", f"--inline-code={inline}", program).profile.cost("wander").D1mr
        for inline in ("yes", "no"))
    assert searched > 1000 and ours == searched
