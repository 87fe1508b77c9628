"""A leak fails and a settling heap passes, in any runtime."""

import math
import shlex
import sys

import pytest
from harness import ROOT, SUITES

from Fa2jsonLibrary.checks import growth
from Fa2jsonLibrary.contract.problems import Curve, Resource

SHORT_PATHS, MB = growth.MEMORY, 1 << 20


@pytest.mark.parametrize(
    ("leaks", "memory_after"),
    [
        (False, lambda n: 2 * MB * (1 - math.exp(-n / 8000))),
        (False, lambda n: 30 * MB * (n > 500) + 16 * MB * (n > 2000) + 50 * n),
        (False, lambda n: min(200 * n, 4 * MB)),
        (True, lambda n: 32 * n),
        (True, lambda n: 60 * MB * (n > 500) + 2500 * n + 4000 * (n % 3000)),
        (True, lambda n: 2500 * (n - n % 1000)),
    ],
    ids=["settling", "heap-doubles", "fragments", "small", "under-garbage", "in-chunks"],
)
def test_curve(leaks, memory_after):
    readings, verdict = [], None
    while verdict is None:
        cycles = len(readings) * growth.CYCLES_A_READING
        readings.append(10 * MB + int(memory_after(cycles)))
        verdict = growth.is_leak(Curve(Resource.MEMORY, readings, cycles), SHORT_PATHS)
    assert verdict == leaks


@pytest.mark.parametrize(
    ("language", "keeps"),
    [
        *(("c", "nothing"), ("c", "event"), ("py", "nothing"), ("mjs", "nothing")),
        *(
            pytest.param(*each, marks=pytest.mark.long)
            for each in (("c", "record"), ("py", "event"), ("py", "record"), ("mjs", "event"))
        ),
    ],
)
def test_relay(robot, plain, compiled, language, keeps):
    source = ROOT / f"tests/watchers/relay.{language}"
    interpreter = {"py": sys.executable, "mjs": "node"}.get(language)
    relay = [interpreter, source] if interpreter else [compiled(source)]
    script = robot.script(f'{plain} "$@" | {shlex.join(map(str, relay))} {keeps}')
    result = robot(
        "--test", "Resources Level Off Over Many Files", SUITES, FA2JSON=script, TIMEOUT="30s"
    )
    assert list(result.causes) == ([] if keeps == "nothing" else ["leaks-memory"])


def test_small_growth_is_not_taken_for_sound_when_time_runs_out():
    curve = Curve(Resource.MEMORY, [10 * MB + 32 * 200 * n for n in range(21)], 4000)
    assert growth.is_leak(curve, SHORT_PATHS, out_of_time=True) is None


@pytest.mark.parametrize("keeps", ["nothing", pytest.param("record", marks=pytest.mark.long)])
def test_watcher_that_prints_every_50_ms_is_judged_in_time(robot, plain, compiled, keeps):
    slowly = (
        "import os, time\nwhile data := os.read(0, 1 << 22): os.write(1, data); time.sleep(0.05)"
    )
    slowly = f"import fcntl; fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, 1 << 20)\n{slowly}"
    delay = shlex.join([sys.executable, "-c", slowly])
    script = robot.script(f'{plain} "$@" | {compiled("relay.c")} {keeps} | {delay}')
    result = robot("-t", "Resources Level Off Over Many Files", SUITES, FA2JSON=script)
    [case] = result.tests.values()
    assert case.status == ("PASS" if keeps == "nothing" else "FAIL")
