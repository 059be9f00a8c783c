"""Shorthand for the programs in tests/system/programs/core, and for reading the tool's messages."""

import re
import subprocess
from pathlib import Path

import pytest

from .programs import build
from .running import run

# A sweep of 16 KiB reads 256 lines, and then its own return address.
SWEEP_LINES = 256
SWEEP_READS = SWEEP_LINES + 1


def kernel(name, *flags, **settings):
    """At -O1 a sweep keeps everything in registers, and no call becomes a jump."""
    return build(f"core/{name}", "-O1", *flags, **settings)


def script(words=""):
    """The command for core/script.c, which does what the words say."""
    return [kernel("script.c", client=True), *words.split()]


def warnings(log):
    return [line for line in log.splitlines() if re.search(r"\bwarning\b", line, re.IGNORECASE)]


def without_prefix(log):
    return re.sub(r"(?m)^==\d+== ?", "", log)


def needs_x86_64_v3():
    """Skips the test on a host without AVX2 and its companions. Linux calls LZCNT abm."""
    missing = {"avx2", "fma", "f16c", "bmi1", "bmi2", "movbe", "abm"}.difference(
        Path("/proc/cpuinfo").read_text().split())
    if missing:
        pytest.skip(f"this host lacks {', '.join(sorted(missing))}")


def with_private_mounts(commands):
    """Words to put before a command, to run it after mounts that nothing else can see."""
    probe = subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "."],
                           capture_output=True)
    if probe.returncode != 0:
        pytest.skip("this system allows no private mounts")
    return ["unshare", "-rm", "sh", "-ec", f'{commands}; exec "$@"', "sh"]


def annotate(path, *options):
    """callgrind_annotate's rows, as {label: counts}. It must have no complaint."""
    # Run beside the sources, it would list a callee under two names.
    result = run("callgrind_annotate", "--auto=no", "--threshold=100", "--show-percs=no", *options,
                 path.resolve(), cwd="/usr")
    assert result.stderr == ""
    rows = re.findall(r"(?m)^((?: *(?:[\d,]+|\.) ){9}) *(\S.*)$", result.stdout)
    return {label: [int(count.replace(",", "").replace(".", "0")) for count in counts.split()]
            for counts, label in rows}
