"""Follows docs/recording.md in a copy of examples/orders-app, from its tests to a failed gate.

Usage: record_example_test.py DDBCAP
"""

import shlex
import shutil
import subprocess

from record_tools import NODE_MODULES, ROOT, ddbcap, dynalite, folder_of, need_packages, new_folder, run_tests, same

EXAMPLE = "examples/orders-app"
PAGE = (ROOT / "docs/recording.md").read_text().splitlines()


def command_in_page(start, part=""):
    """The words of the first such line."""
    lines = (line.removeprefix("$ ") for line in PAGE)
    return shlex.split(next(line for line in lines if line.startswith(start) and part in line))


def test_the_example(url):
    root = new_folder()
    app = root / EXAMPLE
    shutil.copytree(ROOT / EXAMPLE, app, ignore=shutil.ignore_patterns("recording*.json", "node_modules"))
    # These two stand for `npm install`, and for `npm run emulator` with its fixed port.
    (app / "node_modules").symlink_to(NODE_MODULES)

    def record_into(name):
        words = command_in_page("ddbcap record", f"--output {name}")[1:]
        words[words.index("--upstream") + 1] = url
        result = ddbcap(*words, folder=app)
        assert result.returncode == 0, result.stdout + result.stderr
        same((app / name).read_text(), (ROOT / EXAMPLE / name).read_text())

    record_into("recording.json")
    *patch, _, changes = command_in_page("patch ")
    subprocess.run(patch, input=(app / changes).read_bytes(), cwd=app, stdout=subprocess.DEVNULL, check=True)
    record_into("recording-change.json")

    check = command_in_page("ddbcap check", "recording-change.json")[1:]
    result = ddbcap(*check, folder=root)
    same(result.returncode, 1)
    message = "history takes 7 read units, not 3: 8 GetItem calls on orders are new"
    assert message in " ".join(result.stdout.split()), result.stdout
    same(ddbcap(*(word.replace("-change", "") for word in check), folder=root).returncode, 0)


need_packages("@aws-sdk/client-dynamodb", "@aws-sdk/lib-dynamodb")
folder_of("npm")
folder_of("patch")
with dynalite() as emulator:
    run_tests(globals(), emulator)
