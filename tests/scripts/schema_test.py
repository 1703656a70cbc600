"""Holds `ddbcap schema` against the reader, with a real validator. usage: schema_test.py DDBCAP"""

import json
import subprocess
import sys
import unittest
from pathlib import Path

try:
    import jsonschema
    import yaml
except ImportError as missing:
    print(f"skipped: the Python module {missing.name} is not installed")
    sys.exit(77)

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
WORKLOAD = """
tables:
  orders:
    key: {partition: id}
    items: {order: {size: 900B}}
    %s
patterns:
  put: {rate: 5/s, %s}
"""
PUT = "op: PutItem, item: order"

ACCEPTED = [
    ("class: Standard_IA", "op: put item, item: order"),
    ("class: null", PUT + ", retries: null"),
    ("capacity: PAY_PER_REQUEST", PUT),
    ("capacity: {read: 1k, write: {min: 5, target: 0.7, schedule: {cron: '0 8 * * ? *', min: 9}}}", PUT),
    ("pitr: 'Yes'", PUT),
    ("<<: [{pitr: true}, {stream: {pollers: 1}}]", "<<: {op: PutItem}, item: order"),
    ("spread: {<<: {id: {distinct: 2M}}}", PUT),
    ("indexes: {by-day: {key: {partition: [day, 7]}, items: order}}", PUT),
    ("", "op: TransactWriteItems, actions: {op: PutItem, item: order}"),
    ("", "op: Query, items: {order: {'1': 50%, '20': 0.5}}"),
]
REFUSED = [
    ("clas: standard", PUT),
    ("class: cheap", PUT),
    ("pitr: maybe", PUT),
    ("capacity: {read: {minimum: 5}}", PUT),
    ("indexes: {by-day: {key: {partition: day}, projection: some}}", PUT),
    ("indexes: [by-day]", PUT),
    ("", PUT + ", itemz: 3"),
    ("", "op: TransactWriteItems, actions: [{op: PutItem, item: order, rate: 1/s}]"),
]


class MergeKeysKept(yaml.SafeLoader):
    """Reads as an editor may: `<<` is one more key, and a date is a string."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        pass


for tag in ("merge", "timestamp"):
    MergeKeysKept.add_constructor(f"tag:yaml.org,2002:{tag}", yaml.SafeLoader.construct_yaml_str)


class SchemaTest(unittest.TestCase):
    def setUp(self) -> None:
        schema = json.loads(subprocess.check_output([sys.argv[1], "schema"]))
        jsonschema.Draft7Validator.check_schema(schema)
        self.validator = jsonschema.Draft7Validator(schema)

    def complaints(self, text: str) -> list[str]:
        document = json.loads(json.dumps(yaml.load(text, MergeKeysKept)))  # keys become strings
        return [error.message for error in self.validator.iter_errors(document)]

    def test_the_schema_and_the_reader_agree(self) -> None:
        for case in ACCEPTED + REFUSED:
            with self.subTest(case=case):
                text = WORKLOAD % case
                run = subprocess.run([sys.argv[1], "estimate", "-"], input=text, capture_output=True, text=True, check=False)
                self.assertEqual(run.returncode, 0 if case in ACCEPTED else 2, run.stderr)
                self.assertEqual(self.complaints(text) == [], case in ACCEPTED)

    def test_the_examples_are_valid(self) -> None:
        examples = sorted(EXAMPLES.glob("*.yaml"))
        self.assertTrue(examples)
        for example in examples:
            with self.subTest(example=example.name):
                self.assertEqual(self.complaints(example.read_text("utf-8")), [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
