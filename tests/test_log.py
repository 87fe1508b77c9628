"""What a reviewer finds in log.html and report.html."""

import hashlib
import html
import os
import re
import subprocess

import pytest
from harness import PLAN, SUITES, filtered

HOSTILE = r"*HTML* <script>document.title='injected'</script><img src=x> \377\001\033[0m"


def rendered(page):
    """Return the page's DOM after Chromium has run its scripts, without the scripts."""
    options = "--headless --disable-gpu --no-first-run --disable-background-networking"
    options += " --disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom"
    if os.geteuid() == 0:
        options += " --no-sandbox"
    profile = page.parent / "profile"
    dom = subprocess.run(
        ["chromium", *options.split(), f"--user-data-dir={profile}", page.as_uri()],
        env=os.environ | {"HOME": str(profile)},
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    ).stdout
    return re.sub(r"<script type=.*?</script>", "", dom, flags=re.DOTALL)


def text_of(dom):
    return html.unescape(re.sub(r"<[^>]*>", "", dom))


def test_browser_shows_a_failure_and_the_scorecard(robot):
    robot("--include", "plan", SUITES, FA2JSON=filtered("no-ondir-on-rename"))
    log = text_of(rendered(robot.folder / "log.html"))
    assert "After: mv /dir_b /dir_a/dir_b_moved" in log
    assert "Received: RENAME        '/dir_b' -> '/dir_a/dir_b_moved'   (ONDIR is missing)" in log
    assert "fa2json Conformance" in log
    assert log.index("1. ondir-missing (1 case)") < log.index("Total Statistics")
    assert "How to mend it. Print the mask that the kernel gave." in log
    assert log.count("1. ondir-missing") == 1
    report = rendered(robot.folder / "report.html")
    assert text_of(report).index("1. ondir-missing") < text_of(report).index("Start Time")
    assert "The 14 operations of fa2json's test plan." in html.unescape(report)
    assert "RENAME|<wbr><mark>ONDIR</mark>" in report
    [robot_file, script, case] = re.findall(
        r'href="([^"]*)"', re.search("<section.*</section>", report, re.DOTALL)[0]
    )
    assert (robot.folder / robot_file).exists()
    assert (robot.folder / script).exists()
    page, _, case_id = case.partition("#")
    assert re.search(
        f'id="{case_id}".*?class="name">Moving A Directory Reports',
        rendered(robot.folder / page),
        re.DOTALL,
    )


def test_link_to_a_case_opens_it(robot):
    robot("--include", "plan", SUITES, FA2JSON=filtered("no-ondir-on-rename"))
    page = robot.folder / "log.html"
    click = """<script>addEventListener("load", () => setTimeout(() => {
        collapseAll("s1"); document.querySelector("#summary li a").click();
        const isOpen = () => $(location.hash + " > .children").is(":visible");
        setTimeout(() => document.title = "Open: " + isOpen(), 1000);
    }, 500))</script></body>"""
    page.write_text(page.read_text().replace("</body>", click))
    assert "<title>Open: true" in rendered(page)


def test_top_suite_says_what_was_judged(robot, plain):
    suite = robot("--include", "plan", SUITES, FA2JSON=plain, SEED=42, FILESYSTEM="xfs").suite
    assert suite.name == "fa2json Conformance"
    assert {name: value.strip("`") for name, value in suite.metadata.items()} == {
        "Subject": f"{plain} (named by FA2JSON)",
        "Subject SHA-256": hashlib.sha256(plain.read_bytes()).hexdigest(),
        "Kernel": os.uname().release,
        "Filesystem": "xfs",
        "Surroundings": "plain",
        "Lacks": "nothing",
        "Seed": "42",
    }


def test_each_operation_logs_its_batch_and_a_long_one_is_cut(robot, plain):
    suite = robot.suite(Case=["Make Directory    /a", "Make Many Files    /a    100"])
    script = robot.script(f'echo a warning >&2; exec {plain} "$@"')
    short, long = (step.messages[0] for step in robot(suite, FA2JSON=script).tests["Case"].body)
    assert short.html
    assert "CREATE|ONDIR'/a'" in text_of(short.message)
    assert '{"mask":1073742080,"name":' in text_of(short.message)
    assert "a warning" in short.message
    assert re.match(r"\d+ events: the first 30 are shown, \d+ are cut", long.message)


@pytest.mark.parametrize(
    "level", ["TRACE", *(pytest.param(n, marks=pytest.mark.long) for n in ("INFO", "NONE"))]
)
def test_no_name_or_output_can_corrupt_the_log_or_inject_html(robot, level):
    name = r"/*HTML* <img src\=x><script>\udcff\x01\uffff"
    suite = robot.suite(
        Name=[f"Make Files    {name}", "No Events Should Be Reported"],
        Tool=[f"Run Tool    rmdir    {name}"],
        Output=["Make File    /trigger"],
    )
    noise = f'printf "{HOSTILE}\\n"'
    body = f"""{noise} >&2
{filtered("unchanged")} "$@" | while read -r line; do
    case $line in *trigger*) {noise};; *) printf '%s\\n' "$line";; esac
done"""
    script = robot.script(body, os.fsdecode(b"<img src=x>\xff"))
    failures = robot("--loglevel", level, suite, FA2JSON=script).failures
    assert r"'/*HTML* <img src=x><script>\udcff\x01\uffff'" in failures["Name"]
    assert r"<script>\udcff\x01\uffff" in failures["Tool"]
    assert r"<img src=x> \xff\x01\x1b[0m" in failures["Output"]
    dom = rendered(robot.folder / "log.html")
    assert "<img" not in re.sub(r'="[^"]*"', "", dom)
    assert "<title>injected" not in dom
    assert r"<script>\udcff\x01\uffff'" in text_of(dom)
    assert "*HTML* <script>document.title='injected'</script>" in text_of(dom)


def test_run_without_any_result_file_still_has_its_summary(robot):
    result = robot("--output=NONE", "--log=NONE", "--report=NONE", PLAN)
    assert (result.status, "ERROR" in result.console) == (0, False)
    assert "14 of 14 passed" in result.console
