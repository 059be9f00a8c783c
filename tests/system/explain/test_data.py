"""`report --by=data`, `report --by=access` and `curve`, and what they do with bad input."""

import json
import random
import re
from pathlib import Path

import pytest

from harness import ROOT, Profile, beachcache, build, build_text, tool, workloads

SOURCE = (ROOT / "tests/system/programs/data_kinds.cpp").read_text().splitlines()


def rows(*words):
    return json.loads(beachcache(*words, "--format=json").stdout)["rows"]


def line_of(comment):
    return next(number for number, line in enumerate(SOURCE, 1) if line.endswith(f"// {comment}"))


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_each_kind_of_data_is_known_by_the_programs_own_line(level):
    program = build("data_kinds.cpp", level, client=True)
    result = tool("--explain=yes", program)
    assert result.stdout == tool(program).stdout, "the blocks have moved"
    profile = result.profile
    table = rows("report", "--by=data", profile.path)
    data = {row["name"]: row for row in table}
    for how in ["malloc", "reused", "calloc", "realloc", "posix_memalign", "new", "wrapper",
                "vector", "mmap"]:
        row = data[f"{'mapping' if how == 'mmap' else 'heap'} at data_kinds.cpp:{line_of(how)}"]
        assert (row["blocks"], row["bytes"]) == (1, 8000), how
        # free() leaves a few links in the block that it takes back.
        assert 1000 <= row["Dw"] <= (1020 if how == "malloc" else 1000), how
    assert data["tables::global"]["Dw"] == 1000
    assert data["tables::global"]["D1mw"] in (124, 125, 126)
    for event in ["Dr", "Dw", "D1mr", "D1mw", "DLmr", "DLmw", "D1first", "D1cap", "D1conf"]:
        assert sum(row[event] for row in table) == profile.total[event]

    late = {row["name"]: row for row in rows("report", "--by=data", "--region=late", profile.path)}
    assert late["tables::global"]["Dw"] == 1000 and late["stack"]["Dw"] > 1000
    assert f"heap at data_kinds.cpp:{line_of('new')}" not in late


def test_a_conflict_names_the_data_that_evicts_and_the_access_its_stride():
    program = build_text("""
        _Alignas(64) volatile long left[4096], right[4096];
        int main(void) {
            for (int i = 4095; i >= 0; i -= 2) left[i] = right[i];
        }""", "-O1")
    path = tool("--explain=yes", "--D1=32768,1,64", program).profile.path
    data = {row["name"]: row for row in rows("report", "--by=data", path)}
    assert (data["left"]["evicted_by"], data["right"]["evicted_by"]) == ("right", "left")
    assert (data["left"]["D1first"], data["left"]["D1conf"]) == (512, 1536)
    [store] = [row for row in rows("report", "--by=access", path) if row["data"] == "left"]
    assert (store["stride"], store["line_use"], store["kind"]) == (-16, 8 / 64, "write")


@pytest.mark.parametrize("command, ways", [
    (lambda: workloads.bzip2(0.02), lambda lines: 16),
    (lambda: [build("samples/explain/pointer_chase.cpp", "-O2")], lambda lines: 16),
    (lambda: [build("samples/columns.cpp", "-O2"), 700], lambda lines: min(lines, 1024)),
], ids=["bzip2", "list", "columns"])
def test_the_curve_is_within_two_points_of_real_runs(command, ways):
    curve = rows("curve", tool("--explain=yes", *command()).profile.path)
    rates = {row["bytes"]: row["miss_rate"] for row in curve}
    for size in [8 << 10, 64 << 10, 256 << 10, 1 << 20, 4 << 20]:
        real = tool(f"--D1={size},{ways(size // 64)},64", *command()).profile.total
        assert rates[size] == pytest.approx(real.d1_misses / real.accesses, abs=0.02), size


def test_the_curve_marks_the_working_sets_and_the_caches():
    program = build_text("""
        static volatile char bytes[1500 << 10];
        int main(void) {
            for (int pass = 0; pass < 2000; pass++)
                for (int at = 0; at < 19 << 10; at += 64) bytes[at];
            for (int pass = 0; pass < 20; pass++)
                for (int at = 0; at < 1400 << 10; at += 64) bytes[at];
        }""", "-O1")
    path = tool("--explain=yes", program).profile.path
    curve = rows("curve", path)
    assert [row["name"] for row in curve if row["working_set"]] == ["20K", "1536K"]
    assert {row["name"]: row["cache"] for row in curve if row["cache"]} == {"32K": "D1", "8M": "LL"}
    assert re.search(r"(?m)^1536K .* a working set fits$", beachcache("curve", path).stdout)


def test_a_snapshot_changes_no_later_figure():
    """The tool reads the clock only every few slices, so each column ends one with a sleep."""
    program = build_text("""
        #include <fcntl.h>
        #include <unistd.h>
        static volatile long table[2000][72];
        int main(void) {
            for (int column = 0; column < 72; column++) {
                for (int row = 0; row < 2000; row++) table[row][column]++;
                usleep(column == 3 ? 1100000 : 0);
            }
            return lseek(open("out", O_RDONLY), 0, SEEK_END) > 0;
        }""")

    def records(seconds, saw_snapshot):
        Path("out").unlink(missing_ok=True)
        tool("--explain=yes", f"--snapshot-every={seconds}", "--beachcache-out-file=out", program,
             status=saw_snapshot)
        return [fields for fields in Profile("out").records("access") if fields[1] == "main"]

    assert sorted(records(1, 1)) == sorted(records(0, 0)) != []


def test_each_dump_explains_only_its_own_part():
    result = tool("--explain=yes", "--dump-before=sum_matrix*", build("samples/columns.cpp"), 700)
    kinds = [[row["kind"] for row in json.loads(
        beachcache("explain", "--format=json", profile.path).stdout)["findings"]]
        for profile in result.profiles]
    assert sorted(kinds) == [[], ["stride"]]


@pytest.mark.parametrize("words", [["explain"], ["curve"], ["report", "--by=data"]])
def test_a_plain_profile_is_told_which_option_it_needs(words):
    refusal = beachcache(*words, tool("/bin/true").profile.path, status=2)
    assert "--explain=yes" in refusal.stderr and refusal.stdout == ""


def test_damaged_records_give_an_answer_or_an_error_with_their_line():
    path = tool("--explain=yes", build("samples/explain/conflict_rows.c")).profile.path
    lines = path.read_text().splitlines()
    ours = [index for index, line in enumerate(lines)
            if re.match(r"#@(access.*conflict_rows|evicts|curve|data\t.*image)", line)]
    chance = random.Random(6)
    for _ in range(25):
        damaged = list(lines)
        for index in chance.sample(ours, 30):
            fields = damaged[index].split("\t")
            fields[chance.randrange(1, len(fields))] = chance.choices(
                ["0", "1", str(2 ** 63), str(2 ** 64 - 1), "\x1b[31m"], [40, 40, 5, 5, 1])[0]
            damaged[index] = "\t".join(fields)
        Path("damaged").write_text("\n".join(damaged) + "\n")
        for words in (["explain"], ["curve"], ["report", "--by=access"]):
            result = beachcache(*words, "damaged", status=None)
            assert result.status == (2 if re.search(r"damaged:\d+", result.stderr) else 0)
            assert "\x1b" not in result.stdout + result.stderr
