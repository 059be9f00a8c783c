"""`beachcache run` stands in for the program, and then reports."""

import os
import pty
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, GEOMETRY, beachcache, build, build_text, environment, run, tool
from harness.core import kernel
from harness.paths import COMMAND
from harness.tables import APP, edited


def test_streams_and_status_are_the_programs_own():
    script = 'read word; echo "$word $1"; echo oops >&2; exit 3'
    result = beachcache("run", "--", "sh", "-c", script, "sh", "--help", stdin="hello\n", status=3)
    assert result.stdout == "hello --help\n"
    assert result.stderr.startswith("oops\nbeachcache: sh -c")
    assert f"kcachegrind {result.profile.path.name}" in result.stderr


def test_the_report_names_the_function_the_line_and_the_regions():
    program = build("samples/regions.c", "-O2", client=True)
    report = beachcache("run", *GEOMETRY, program).stderr
    assert all(words in report for words in ("D1 32K 8-way", "total_heat", "measure", "regions.c:"))
    assert report.count("beachcache: ") == 1
    assert beachcache("run", "-q", "true").stderr == ""


def test_it_works_from_a_moved_prefix_through_a_link_with_no_environment():
    for part in "bin", "libexec":
        shutil.copytree(BUILD / part, f"prefix/{part}", symlinks=True)
    Path("link").symlink_to("prefix/bin/beachcache")
    result = run("env", "-i", "./link", "run", "--", "/bin/echo", "hi")
    assert result.stdout == "hi\n" and result.profile.total.Ir > 0
    shutil.rmtree("prefix/libexec")
    assert "libexec/beachcache" in run("./link", "run", "true", status=2).stderr


def test_only_this_runs_files_are_reported_children_included():
    edited(APP, "out[1].x.7")
    result = beachcache("run", "--trace-children=yes", "--callgrind-out-file=out[1].%q{TAG}.%p",
                        "--", "sh", "-c", "/bin/true; /bin/true", env={"TAG": "x"})
    assert len(result.files) >= 3 and "sweep" not in result.stderr
    assert all(f"'{path.name}'" in result.stderr for path in result.files)


def test_a_refused_run_shows_no_earlier_profile():
    beachcache("run", "--callgrind-out-file=fixed", "true")
    result = beachcache("run", "--callgrind-out-file=fixed", "--D1=1,2,3", "true", status=1)
    assert "--D1" in result.stderr and "misses" not in result.stderr
    assert "no-such-program" in beachcache("run", "no-such-program", status=127).stderr


def start(*words):
    process = subprocess.Popen([COMMAND, "run", "--", *words], env=environment(),
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                               stderr=subprocess.PIPE)
    assert process.stdout.readline() == "ready\n"
    return process


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_reaches_the_program_and_its_death_is_ours(number):
    with start("sh", "-c", "echo ready; read word") as process:
        process.send_signal(number)
        assert process.wait(60) == -number
        assert "misses" in process.stderr.read()


def test_a_program_that_handles_a_signal_decides_the_status():
    # Not a shell's trap: one that comes just before `read` blocks is put off until it returns.
    program = build_text("""
        #include <signal.h>
        #include <unistd.h>
        static void leave(int number) { _exit(number == SIGTERM ? 7 : 1); }
        int main(void) {
            char byte;
            signal(SIGTERM, leave);
            write(1, "ready\\n", 6);
            return (int)read(0, &byte, 1);
        }""")
    with start(program) as process:
        process.terminate()
        assert process.wait(60) == 7


def test_killing_us_outright_takes_the_program_too():
    with start("sh", "-c", "echo ready; read word") as process:
        process.kill()
        assert process.stdout.read() == ""
    assert not any(name.endswith(".beachcache") and os.path.getsize(name) for name in os.listdir())


def test_output_ends_when_the_program_closes_it():
    with start("sh", "-c", "echo ready; exec >&-; read word") as process:
        assert process.stdout.read() == "" and process.poll() is None


def test_an_interrupt_from_the_terminal_arrives_once():
    program = build_text("""
        #include <signal.h>
        #include <unistd.h>
        static volatile int count;
        static void tally(int number) { count += number == SIGINT; }
        int main(void) {
            signal(SIGINT, tally);
            write(1, "ready", 5);
            while (!count) usleep(1000);
            usleep(300000);
            return count;
        }""")
    pid, terminal = pty.fork()
    if pid == 0:
        os.execve(COMMAND, [COMMAND, "run", "-q", program], environment())
    assert os.read(terminal, 5) == b"ready"
    os.write(terminal, b"\x03")
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 1
    os.close(terminal)


@pytest.mark.parametrize("rank", [0, 1])
def test_only_the_first_rank_reports(rank):
    launcher = {"OMPI_COMM_WORLD_RANK": rank, "OMPI_COMM_WORLD_SIZE": 2}
    result = beachcache("run", "true", env=launcher)
    assert result.profile.records("rank") == [(str(rank), "2")]
    assert ("misses" in result.stderr) == (rank == 0)


def test_the_tool_and_the_command_label_inlined_code_alike():
    result = tool(kernel("inlining.c"))
    assert "sparse [in both]" in result.stderr
    assert "sparse [in both]" in beachcache("report", result.profile.path).stdout
