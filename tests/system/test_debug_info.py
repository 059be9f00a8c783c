"""Debug information that is read late, or in part, says what Valgrind's own reading of it does."""

import re
import signal
from pathlib import Path

import pytest

from harness import build_text, callgrind, run, tool, workloads

# The tool knows the C library by its names, so this one gets the same treatment.
LIBRARY = "libm.so.6"
LIBRARY_SOURCES = {
    "include/inner.h": "static int inner(int n)\n{\n    return n * 3 + 1;\n}\n",
    "source/first.c": '#include "inner.h"\nint second(int), third(int);\nint first(int n)\n{\n'
                      '    __asm__(".fill 5000, 1, 0x90");\n'
                      "    return second(inner(n)) + third(n);\n}\n",
    "source/second.c": "int second(int n) { return n + 1; }\n",
    "third.c": '__attribute__((visibility("hidden"))) int unused(int n) { return n; }\n'
               "int third(int n)\n{\n#line 2000000\n    return n + 2;\n}\n",
}
LOADER = r"""
    #include <dlfcn.h>
    int main(int count, char **paths)
    {
        for (int index = 1; index < count; index++) {
            void *library = dlopen(paths[index], RTLD_NOW);
            ((int (*)(int))dlsym(library, "first"))(count - 1 - index);
            dlclose(library);
        }
    }"""


def build_library(folder, sources, *flags, library=LIBRARY):
    for name, text in sources.items():
        Path(folder, name).parent.mkdir(exist_ok=True, parents=True)
        Path(folder, name).write_text(text)
    units = [name for name in sources if name.endswith(".c")]
    run("gcc", "-shared", "-fPIC", "-Iinclude", "-g", *flags, *units, "-o", library, cwd=folder)
    return f"./{folder}/{library}"


def frames(text):
    return re.findall(r"(?:at|by) 0x[0-9A-F]+: (.*)", text)


@pytest.mark.parametrize("workload, size", [(workloads.python3, 0.01), (workloads.particles, 0)])
def test_the_c_librarys_lines_are_callgrinds(workload, size):
    """Where there is no line, Callgrind goes on naming the file before."""
    ours, theirs = (
        {(item.function.object, item.address): item.line and (item.file, item.line)
         for item in each("--dump-instr=yes", *workload(size)).profile.lines
         if Path(item.function.object).name in ("libc.so.6", LIBRARY, "ld-linux-x86-64.so.2")}
        for each in (tool, callgrind))
    shared = ours.keys() & theirs.keys()
    assert sum(bool(ours[key]) for key in shared) > 10000
    assert {key: ours[key] for key in shared} == {key: theirs[key] for key in shared}


@pytest.mark.parametrize("flags", [
    "-gdwarf-5", "-gdwarf-5 -gz -O2", "-gdwarf-5 -ffunction-sections -Wl,--gc-sections",
    "-gdwarf-5 -fdebug-prefix-map=/=./", "-gdwarf-4"])
def test_libraries_that_take_each_others_place_have_the_lines_that_the_core_reads(flags):
    moved = {name: "\n" + text for name, text in LIBRARY_SOURCES.items()}
    found = []
    for library in (LIBRARY, "libx.so.6"):
        paths = [build_library(folder, sources, *flags.split(), library=library)
                 for folder, sources in (("one", LIBRARY_SOURCES), ("other", moved))]
        profile = tool("--dump-instr=yes", build_text(LOADER), *paths).profile
        found.append({(Path(item.function.object).parent.name, item.address, item.file, item.line)
                      for item in profile.lines if item.function.object.endswith(library)})
    assert found[0] == found[1]
    assert {("one", "first.c", 6), ("other", "first.c", 7)} <= {
        (folder, Path(file).name, line) for folder, _, file, line in found[0]}


@pytest.mark.parametrize("flags", ["", "-fno-asynchronous-unwind-tables"])
def test_a_fatal_signal_has_its_stack_trace_though_the_library_is_deleted(flags):
    """The first library is unloaded before the second crashes. The flag adds .debug_frame."""
    source = {"crash.c": """#include <string.h>
        #include <unistd.h>
        char *volatile nowhere;
        __attribute__((noinline)) int deeper(int n) { return n ? n : (int)strlen(nowhere) + 1; }
        int first(int n) { volatile char room[200] = {n || unlink("other/libm.so.6")};
                           return deeper(n) + room[0]; }"""}
    libraries = [build_library(folder, source, level, *flags.split())
                 for folder, level in (("one", "-O0"), ("other", "-O2"))]
    trace = frames(tool(build_text(LOADER, "-O2"), *libraries, status=-signal.SIGSEGV).stderr)
    assert re.fullmatch(r"\w*strlen\w* \(strlen.*\.S:\d+\)", trace[0])
    assert trace[1:] == ["deeper (crash.c:4)", "first (crash.c:6)", "main (program.c:7)"]
    assert not Path(libraries[1]).exists()


def test_the_cores_own_stack_trace_has_names():
    """This command prints the trace that a failed assertion does."""
    program = build_text("""
        #include <valgrind/valgrind.h>
        int main(void) { VALGRIND_MONITOR_COMMAND("v.info scheduler"); }""")
    names = [frame.split()[0] for frame in frames(tool(program).stderr)]
    assert "???" not in names and "vgPlain_scheduler" in names and names[-1] == "main"


def test_a_routine_that_the_core_lends_the_program_has_its_name():
    program = build_text("int main(void) { ((long (*)(long *))0xffffffffff600400)(0); }")
    assert "vgPlain_amd64_linux_REDIR_FOR_vtime" in tool(program).profile.names


def test_a_program_may_have_unwind_entries_in_both_sections():
    """The start-up code has its entries in .eh_frame, and the flag puts these in .debug_frame."""
    program = build_text("""
        __attribute__((noipa)) int load(int *place) { return *place; }
        int main(void) { return load(0) + 1; }""", "-O2", "-fno-asynchronous-unwind-tables")
    trace = frames(tool(program, status=-signal.SIGSEGV).stderr)
    assert trace == ["load (program.c:2)", "main (program.c:3)"]
