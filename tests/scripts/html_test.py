"""Opens the HTML reports in headless Chromium. usage: html_test.py DDBCAP"""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DESKTOP, PHONE = 1100, 360
HOSTILE = "\"'></title></script></svg><img src=x onerror=alert(1)><b>&amp;"


def steady_workload(name: str) -> str:
    """700 writes a second of one unit each, all month, on a capacity of 500."""
    return json.dumps(
        {
            "name": name,
            "tables": {
                "orders": {
                    "key": {"partition": name},
                    "capacity": {"read": 5, "write": 500},
                    "items": {name: {"size": "1KB"}},
                    "spread": {name: {"shares": {name: "100%"}}},
                }
            },
            "patterns": {name: {"op": "PutItem", "item": name, "rate": "700/s"}},
        }
    )


class PageTest(unittest.TestCase):
    folder: Path
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        assert CHROMIUM
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder, ignore_errors=True)
        cls.browser = Browser(CHROMIUM, cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def report(self, command: str, workload: Path | str) -> Path:
        """The page for a workload's file or its text."""
        page = self.folder / f"{command}.html"
        source, text = ("-", workload) if isinstance(workload, str) else (str(workload), "")
        run = subprocess.run(
            [sys.argv[1], command, source, "--format", "html", "--output", str(page)],
            input=text,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertIn(run.returncode, (0, 1), run.stderr)
        return page

    def assert_sound(self, page: Path) -> None:
        browser = self.browser
        sideways = browser.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
        self.assertEqual(sideways, 0)
        self.assertEqual(browser.seen("Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled"), [])
        requested = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
        self.assertEqual(requested - {"data:,"}, {page.as_uri()})

    def middle_of_plot(self) -> dict[str, float]:
        x, y = self.browser.evaluate(
            """{ const plot = document.querySelector(".plot");
                 plot.scrollIntoView({block: "center"});
                 const box = plot.getBoundingClientRect();
                 [box.x + box.width / 2, box.y + box.height / 2] }"""
        )
        return {"x": x, "y": y}

    def tip(self) -> str:
        return str(self.browser.evaluate('new Promise(requestAnimationFrame).then(() => document.querySelector(".tip")?.innerText ?? "")'))

    def test_examples_open_offline_with_the_verdict_first(self) -> None:
        for command, example in (("estimate", "shop.yaml"), ("review", "launch.yaml")):
            page = self.report(command, EXAMPLES / example)
            self.assertLess(page.stat().st_size, 1_000_000)
            for width in (DESKTOP, PHONE):
                with self.subTest(command=command, width=width):
                    self.browser.open(page, width)
                    self.assertTrue(self.browser.evaluate('document.querySelector("h1 + .verdict") !== null'))
                    self.assert_sound(page)

    def test_dark_on_screen_but_never_on_paper(self) -> None:
        page = self.report("review", EXAMPLES / "launch.yaml")
        red = "Number(getComputedStyle(document.body).backgroundColor.match(/[0-9]+/)[0])"
        self.browser.open(page, DESKTOP, "dark")
        self.assertLess(self.browser.evaluate(red), 64)
        self.browser.open(page, DESKTOP, "dark", "print")
        self.assertEqual(self.browser.evaluate(red), 255)

    def test_commands_are_folded_on_screen_and_whole_on_paper(self) -> None:
        page = self.report("review", EXAMPLES / "launch.yaml")
        shown = 'Array.from(document.querySelectorAll("pre, .fold table"), part => part.checkVisibility())'
        self.browser.open(page, PHONE)
        self.assertEqual(set(self.browser.evaluate(shown)), {False})
        self.browser.evaluate('document.querySelectorAll("summary").forEach(summary => summary.click())')
        self.assertEqual(set(self.browser.evaluate(shown)), {True})
        self.assert_sound(page)
        copied = self.browser.evaluate('getSelection().selectAllChildren(document.querySelector("pre")); String(getSelection())')
        self.assertEqual(copied.strip(), self.browser.evaluate('document.querySelector("pre").textContent'))

        self.browser.open(page, DESKTOP)
        self.browser.evaluate('dispatchEvent(new Event("beforeprint"))')
        self.assertEqual(set(self.browser.evaluate(shown)), {True})
        self.browser.evaluate('dispatchEvent(new Event("afterprint"))')
        self.assertEqual(set(self.browser.evaluate(shown)), {False})

    def test_no_label_of_a_time_covers_another(self) -> None:
        overlaps = """Array.from(document.querySelectorAll(".plot:has(.tick)"), plot => {
            const boxes = Array.from(plot.querySelectorAll(".tick text"), text => text.getBoundingClientRect());
            const shown = boxes.filter(box => box.width > 0);
            return shown.length < 2 || shown.some((box, i) => i > 0 && box.left < shown[i - 1].right) })"""
        for example in ("launch.yaml", "campaign.yaml"):
            page = self.report("review", EXAMPLES / example)
            for width in (DESKTOP, PHONE):
                with self.subTest(example=example, width=width):
                    self.browser.open(page, width)
                    self.assertEqual(set(self.browser.evaluate(overlaps)), {False})

    def test_values_show_under_the_mouse_and_after_a_touch(self) -> None:
        page = self.report("review", steady_workload("steady"))
        self.browser.open(page, DESKTOP)
        self.browser.call("Input.dispatchMouseEvent", type="mouseMoved", **self.middle_of_plot())
        for expected in ("demand: 700", "capacity: 500", "throttled"):
            self.assertIn(expected, self.tip())
        self.browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=0, y=0)
        self.assertEqual(self.tip(), "")

        self.browser.open(page, PHONE)
        self.browser.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[self.middle_of_plot()])
        self.browser.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.assertIn("demand: 700", self.tip())
        self.assert_sound(page)

    def test_hostile_and_long_names_stay_text_and_on_the_page(self) -> None:
        for command in ("estimate", "review"):
            for name in (HOSTILE, "W" * 200):
                page = self.report(command, steady_workload(name))
                for width in (DESKTOP, PHONE):
                    with self.subTest(command=command, name=name, width=width):
                        self.browser.open(page, width)
                        self.assertIn(name, self.browser.evaluate("document.title"))
                        self.assertIn(name, self.browser.evaluate('Array.from(document.querySelectorAll("td"), cell => cell.textContent)'))
                        self.assertEqual(self.browser.evaluate('document.querySelectorAll("img, b, script").length'), 1)
                        self.assert_sound(page)

    def test_the_policy_refuses_a_script_that_is_not_the_pages_own(self) -> None:
        page = self.report("estimate", steady_workload("steady"))
        page.write_text(page.read_text("utf-8").replace("</main>", "</main><script>window.ran = true</script>"), "utf-8")
        self.browser.open(page, DESKTOP)
        self.assertIsNone(self.browser.evaluate("window.ran"))


if __name__ == "__main__":
    if not CHROMIUM:
        print("skipped: chromium is not on PATH")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
