"""The tool links its own blocks and keeps registers in the host's, and the program cannot tell."""

import pytest

from harness import build_text, cachegrind, run, tool
from harness.core import kernel

in_each_mode = pytest.mark.parametrize(
    "mode", ["--cache-sim=yes", "--cache-sim=no", "--instr-atstart=no", "--branch-sim=yes"])


@in_each_mode
def test_a_handler_sees_the_instruction_and_the_registers_of_a_fault(mode):
    program = kernel("fault_contexts.c", "-no-pie")
    native = run(program).stdout.splitlines()
    assert len(set(native)) == 24
    assert tool(mode, program).stdout.splitlines() == native


@in_each_mode
def test_returns_go_where_the_stack_says(mode):
    sums = tool(mode, kernel("returns.c")).stdout.split()
    assert sums == [str(sum(range(100001)))] + ["5000"] * 5


def test_odd_returns_are_counted_as_cachegrind_counts_them():
    program = kernel("returns.c")
    assert tool(program).profile.cost() == cachegrind(program).profile.cost()


def test_discarded_code_is_replaced_and_its_memory_is_used_again():
    rounds = 4800  # half of them fill Valgrind's own table, and empty the arena several times
    lines = tool("--num-transtab-sectors=2", kernel("rewriting.c"), rounds).stdout.splitlines()
    sums, resident_kib = zip(*(map(int, line.split()) for line in lines))
    assert sums[-1] == 2 * 100 * sum(round % 100 for round in range(1, rounds + 1))
    assert resident_kib[-1] - resident_kib[1] < 2048, resident_kib


@in_each_mode
def test_a_spinning_thread_lets_signals_and_other_threads_run(mode):
    result = tool(mode, "--fair-sched=yes", kernel("spinning.c", "-pthread"), timeout=60)
    assert result.stdout == "12\n"


@in_each_mode
def test_a_function_can_be_wrapped(mode):
    assert tool(mode, kernel("wrapping.c")).stdout.split() == [str(1000 * (55 + 11))] * 3


def test_flags_reach_code_that_is_written_later_through_another_mapping():
    program = build_text(r"""
        #define _GNU_SOURCE
        #include <stdio.h>
        #include <string.h>
        #include <sys/mman.h>
        #include <unistd.h>
        int main(void) {
            int file = memfd_create("code", 0);
            if (ftruncate(file, 4096)) return 1;
            char *text = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
            int (*compare)(int, int) = mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0);
            // cmp %esi, %edi; jne 64; xor %eax, %eax; ret
            memcpy(text, "\x39\xf7\x75\x3c\x31\xc0\xc3", 7);
            printf("%d", compare(1, 1));
            // sbb %eax, %eax; or $1, %eax; ret
            memcpy(text + 64, "\x19\xc0\x83\xc8\x01\xc3", 6);
            printf(" %d", compare(1, 2));
            printf(" %d", compare(2, 1));
        }""")
    assert tool(program).stdout == "0 -1 1"


def test_flags_reach_code_that_the_program_patches_into_its_own_text():
    program = build_text(r"""
        #include <stdio.h>
        #include <string.h>
        #include <sys/mman.h>
        #include <valgrind/valgrind.h>
        int compare(int, int);
        extern char unequal[];
        __asm__(".text; .balign 4096; compare: cmp %esi, %edi; jne unequal; xor %eax, %eax; ret\n"
                ".balign 64; unequal: xor %eax, %eax; or $1, %eax; ret; .balign 4096");
        int main(void) {
            printf("%d", compare(1, 2));
            if (mprotect(compare, 4096, PROT_READ | PROT_WRITE | PROT_EXEC)) return 1;
            memcpy(unequal, "\x19\xc0", 2); // sbb %eax, %eax
            VALGRIND_DISCARD_TRANSLATIONS(unequal, 2);
            printf(" %d", compare(1, 2));
            printf(" %d", compare(2, 1));
        }""")
    assert tool(program).stdout == "1 -1 1"
