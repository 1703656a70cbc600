"""Records an application that is written with ElectroDB.

Usage: record_electrodb_test.py DDBCAP
"""

import uuid

from record_tools import SCRIPTS, Client, dynalite, index, need_packages, record, run_tests, same, size_of, table


def record_tracker(url):
    name = f"tracker-{uuid.uuid4()}"
    emulator = Client(url)
    emulator.create_table(table(name, gsis=[index("gsi1", ["gsi1pk", "gsi1sk"], "ALL")]))
    recording = record(url, "node", str(SCRIPTS / "record_electrodb.cjs"), name)
    return recording, emulator.call("Scan", {"TableName": name})["Items"]


def test_units(url):
    recording, items = record_tracker(url)
    # With the keys that the library adds, these are the sizes on which the units below rest.
    *tasks, project = sorted(size_of({name: value for name, value in one.items() if "S" in value}) for one in items)
    assert all(2300 < size < 2500 for size in tasks) and 5120 < project < 5400, (tasks, project)

    def written(own, in_index=0):
        return {"tracker": (0, own)} | ({"tracker/gsi1": (0, in_index)} if in_index else {})

    same(
        {name: recording.units(name) for name in recording.journeys},
        {
            "start-project": written(6),
            "add-task": written(3, 3),
            "add-task-again": written(3),
            "import-tasks": written(5 * 3, 5 * 3),
            "show-task": {"tracker": (0.5, 0)},
            "vote": written(3, 3),
            "popular-tasks": {"tracker/gsi1": (2, 0)},  # six tasks, though one is returned
            "all-tasks": {"tracker": (1.5 + 1, 0)},  # four tasks, and then two
            "overview": {"tracker": (2.5, 0)},  # six tasks and the project
            "hand-over": written(3, 3 + 3),
            "remove-task": written(3, 3),
        },
    )
    same({journey["calls"] for journey in recording.journeys.values()}, {1})
    same(recording.file["not_read"], [])
    same(len(recording.file["tables"]["tracker"]["items"]), 2)


def test_a_second_run_gives_the_same_bytes(url):
    same(*(record_tracker(url)[0].path.read_text() for _ in range(2)))


need_packages("electrodb", "@aws-sdk/client-dynamodb")
with dynalite() as emulator_url:
    run_tests(globals(), emulator_url)
