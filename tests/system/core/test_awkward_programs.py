"""Programs that lean on what the fast path and the shadow stack assume."""

import signal

import pytest

from harness import build_text, run, tool

APART = "#define APART __attribute__((noipa))\n"

WRITE_BARRIER = """
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
static char *page;
static volatile int steps;
static void allow(int signal, siginfo_t *cause, void *context) { mprotect(page, 4096, 3); }
int main(void) {
    page = mmap(0, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = allow, .sa_flags = SA_SIGINFO}, 0);
    for (int i = 0; i < 50; i++) { mprotect(page, 4096, PROT_READ); steps++; page[i] = 1; steps++; }
    printf("%d", steps);
}"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_program_that_goes_on_after_faults_repeats_no_instruction(level):
    assert tool(build_text(WRITE_BARRIER, level)).stdout == "100"


THROWING_HANDLER = APART + """
#include <csignal>
#include <cstdio>
static void fail(int number) { throw number; }
APART int load(int *place, int divisor) { return *place / divisor; }
int main() {
    struct sigaction action = {};
    action.sa_handler = fail;
    action.sa_flags = FLAGS;
    sigaction(SIGSEGV, &action, nullptr);
    sigaction(SIGFPE, &action, nullptr);
    int one = 1;
    try { load(nullptr, 1); } catch (int number) { printf("%d ", number); }
    try { load(&one, 0); } catch (int number) { printf("%d", number); }
}"""


@pytest.mark.parametrize("flags", ["SA_RESTART", "SA_NODEFER", "SA_RESETHAND"])
def test_a_handler_can_throw_through_a_frame_made_in_the_block_that_faults(flags):
    program = build_text(THROWING_HANDLER, "-O0", "-fnon-call-exceptions", f"-DFLAGS={flags}",
                         name="program.cpp")
    assert tool(program).stdout == f"{signal.SIGSEGV:d} {signal.SIGFPE:d}"


def test_a_block_too_long_for_one_translation_is_counted_whole():
    if "avx2" not in open("/proc/cpuinfo").read():
        pytest.skip("needs AVX2")
    program = build_text(APART + """
        #include <immintrin.h>
        float from[512], to[512];
        APART void copy(__m256i lanes) {
        #pragma GCC unroll 32
            for (int i = 0; i < 512; i += 16)
                _mm256_maskstore_ps(to + i, lanes, _mm256_maskload_ps(from + i, lanes));
        }
        int main(void) { copy(_mm256_set1_epi32(-1)); }""", "-O2", "-mavx2")
    cost = tool(program).profile.cost("copy")
    assert (cost.Dr, cost.Dw) == (32 * 8 + 1, 32 * 8)


def test_a_huge_frame_is_not_taken_for_another_stack():
    program = build_text(APART + """
        #include <setjmp.h>
        jmp_buf back;
        volatile int value;
        APART __attribute__((cold)) void rare(void) { value++; }
        APART void after(void) { value++; }
        APART void leave(void) { longjmp(back, 1); }
        APART void chooses(int which) {
            volatile char array[2 << 20];
            array[0] = 1;
            switch (which) {
            case 0: value = 3; break;   case 1: value += 7; break;  case 2: rare(); break;
            case 3: value *= 9; break;  case 4: value ^= 5; break;  case 5: value /= 3; break;
            }
            after();
            value++;
        }
        APART void jumps(int size) {
            if (!setjmp(back)) { volatile char array[size]; array[0] = 1; leave(); }
            after();
            value++;
        }
        int main(void) { chooses(2); jumps(2 << 20); return 0; }""", "-O2")
    profile = tool(program).profile
    assert profile.callers("chooses") == profile.callers("jumps") == {"main": 1}
    assert profile.callers("after") == {"chooses": 1, "jumps": 1}


def test_a_new_coroutine_on_an_abandoned_stack_is_a_new_call():
    program = build_text(APART + """
        #include <ucontext.h>
        ucontext_t outside, inside;
        char stack[65536];
        APART void body(void) { swapcontext(&inside, &outside); }
        int main(void) {
            for (int i = 0; i < 10; i++) {
                getcontext(&inside);
                inside.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
                makecontext(&inside, body, 0);
                swapcontext(&outside, &inside);
            }
        }""", "-O0")
    assert tool(program).profile.callers("body") == {"<coroutines>": 10}


def test_simulation_can_start_at_the_first_instruction_that_is_instrumented():
    program = build_text(APART + """
        int counts[8];
        APART void bump(int *which) { counts[*which]++; }
        int main(void) { int which = 3; bump(&which); bump(&which); return 0; }""", "-O2")
    profile = tool("--region=bump", "--only-region=bump", program).profile
    assert profile.cost("bump").Dr == 2 * 3  # the index, the count, and the return address


def test_a_traced_program_writes_beside_its_parent_wherever_it_starts(tmp_path):
    result = tool("--trace-children=yes", "--beachcache-out-file=out", "/bin/sh", "-c",
                  "cd /proc; /bin/echo hello; exec /bin/true")
    assert result.stdout == "hello\n"
    assert len(list(tmp_path.glob("out*"))) == 4  # two processes, of two images each
    assert "cmd: /bin/true" in run("cat", "out").stdout


def test_a_child_keeps_its_profile_out_of_the_pipe_that_its_parent_reads():
    result = tool("--beachcache-out-file=/dev/stdout", "/bin/sh", "-c",
                  'word=$(/bin/echo a); echo "length ${#word}." >&2')
    assert "length 1." in result.stderr and result.stdout.count("# callgrind format") == 1


def test_a_light_root_keeps_its_own_costs_through_many_prunings():
    """Each round makes 2^15 contexts, far more than are kept, beside one small handler."""
    levels = "".join(f"APART void f{n}(void) {{ f{n - 1}(); f{n - 1}(); value++; }}\n"
                     for n in range(1, 15))
    program = build_text(APART + """
        #include <signal.h>
        volatile int value;
        APART void handler(int signal) { value++; }
        APART void f0(void) { value++; }
        """ + levels + """
        int main(void) {
            signal(SIGUSR1, handler);
            for (int i = 0; i < 10; i++) { raise(SIGUSR1); f14(); }
        }""", "-O1")
    profile = tool(program).profile  # checks each function's balance as it loads
    assert profile.callers("handler") == {"<signals>": 10}
    assert profile.callers("f0") == {"f1": 10 << 14}
