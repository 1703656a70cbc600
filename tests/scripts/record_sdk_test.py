"""Records boto3 and the JavaScript SDK, each against dynalite and moto, and checks the units of each journey.

Usage: record_sdk_test.py DDBCAP
"""

import json
import uuid

from record_sdk_cases import Cases
from record_tools import (
    SCRIPTS,
    Client,
    dynalite,
    moto,
    need_packages,
    new_folder,
    python_with_boto3,
    record,
    run_tests,
    same,
)


def consumed_by_table(results, suffix):
    """The tables' own units, as the emulator reported them."""
    sums = {}
    for consumed in (one for result in results for one in result["consumed"]):
        for one in consumed if isinstance(consumed, list) else [consumed]:
            name = one["TableName"].removesuffix(suffix)
            sums[name] = sums.get(name, 0) + one["Table"]["CapacityUnits"]
    return sums


def check_sdk(url, is_dynalite, *command):
    suffix = f"_{uuid.uuid4().hex}"
    cases = Cases(suffix)
    emulator = Client(url)
    for definition in cases.tables:
        emulator.create_table(definition)
    for name, items in cases.stored.items():
        emulator.fill(name, items)

    chosen = [case for case in cases.all if not (is_dynalite and case.needs_moto)]
    asks = {"ReturnConsumedCapacity": "INDEXES"} if is_dynalite else {}
    calls = [
        {"journey": case.name, "op": call.op, "input": call.input | asks, "pages": call.pages}
        for case in chosen
        for call in case.calls
    ]
    path = new_folder() / "calls.json"
    path.write_text(json.dumps(calls))
    recording = record(url, *command, str(path))

    faults, compared = [], 0
    all_results = iter(json.loads(recording.output))
    for case in chosen:
        results = [next(all_results) for _ in case.calls]
        units = recording.units(case.name)
        counted = recording.journeys.get(case.name, {}).get("calls")
        pairs = [
            ("errors", [result["error"] for result in results], [call.error for call in case.calls]),
            ("units", units, case.units),
            ("calls", counted, case.counted_calls or len(case.calls)),
        ]
        if is_dynalite and not case.dynalite_is_wrong and not any(result["error"] for result in results):
            own = {target: sum(both) for target, both in units.items() if "/" not in target}
            pairs.append(("units beside dynalite's", own, consumed_by_table(results, suffix)))
            compared += 1
        faults += [f"{case.name}: {what} {found}, not {wanted}" for what, found, wanted in pairs if found != wanted]
    assert not faults, "\n".join(["", *faults, recording.remarks])
    same(recording.file["not_read"], [])
    print(f"{len(chosen)} journeys, of which {compared} were compared with the emulator's figures")
    return recording.path.read_text()


def check_both_sdks(url, is_dynalite):
    by_boto3 = check_sdk(url, is_dynalite, python_with_boto3(), str(SCRIPTS / "record_boto3.py"))
    by_javascript = check_sdk(url, is_dynalite, "node", str(SCRIPTS / "record_javascript.cjs"))
    assert by_boto3 == by_javascript, "the same calls gave different recordings"


def test_dynalite():
    with dynalite() as url:
        check_both_sdks(url, is_dynalite=True)


def test_moto():
    with moto() as url:
        check_both_sdks(url, is_dynalite=False)


need_packages("dynalite", "@aws-sdk/client-dynamodb")
python_with_boto3()
run_tests(globals())
