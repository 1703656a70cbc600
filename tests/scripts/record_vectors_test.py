"""Replays the rows of tests/data/units.jsonl through the recorder, each as a journey on a table of its own.

Usage: record_vectors_test.py DDBCAP
"""

import json
from collections import Counter

from record_fake_upstream import error, fake_upstream, reply
from record_tools import ROOT, Client, dynalite, index, moto, recorded, run_tests, same, size_of, strings, table, values

ROWS = [json.loads(line) for line in (ROOT / "tests/data/units.jsonl").read_text().splitlines()]
NEVER = {"ConditionExpression": "attribute_exists(nothing)"}
ALWAYS = {"ConditionExpression": "attribute_not_exists(nothing)"}
ACTIONS = {"Put": "put", "Insert": "put", "Update": "update", "Delete": "delete"}


def obstacle(row):
    """Why a row cannot be replayed, if it cannot."""
    if row["op"] == "TTLDelete":
        return "an expiry is no call"
    if "replicas" in row or "dax" in row or "kinesis" in row:
        return "replicas, DAX and Kinesis do not show in a call"
    if row.get("partitions", 1) > 1:
        return "an emulator has no partitions"
    return "its figure is disputed" if row.get("disputed") else None


def padded(texts, name, size, fill="x"):
    room = size - size_of(strings(**texts))
    assert room >= 0
    return texts | ({name: fill * (room - len(name))} if room else {})


# Items have the key k and s. The GSI is on g and copies p, and the LSI is on l. No index but one of ALL copies x.
def item_around(action, key, is_new):
    """The item before or after a write, with the sizes that the row gives it and its entries."""
    size = action["item_bytes" if is_new else "old_bytes"]
    if size is None:
        return None
    effects = {one["kind"]: one for one in action["indexes"]}
    is_same = action["item_bytes"] == action["old_bytes"] and all(one["effect"] == "none" for one in effects.values())
    texts = dict(key)
    for kind, name in (("gsi", "g"), ("lsi", "l")):
        one = effects.get(kind)
        if not one or one["effect"] == ("delete" if is_new else "insert"):
            continue
        if one["effect"] == "none" and action["old_bytes"] is None:
            continue
        texts[name] = "b" if is_new and one["effect"] == "key_change" else "a"
        if one["effect"] == "none":
            continue
        entry = one["entry_bytes"] if is_new else one.get("old_entry_bytes", one["entry_bytes"])
        if kind == "gsi":
            texts = padded(texts, "p", entry, "y" if is_new else "x")
        else:
            assert entry == size, "the LSI copies all"
    return strings(**padded(texts, "x", size, "y" if is_new and not is_same else "x"))


class Replay:
    def __init__(self, row, name, emulator):
        self.row, self.name, self.emulator = row, name, emulator
        self.read = {"ConsistentRead": row.get("consistency") == "strong"}
        self.indexes = [row["index"]] if "index" in row else []

    def request(self):
        """Fills the table, and gives the operation and its request."""
        op = self.row["op"]
        if op in ("GetItem", "BatchGetItem", "TransactGetItems"):
            return op, self.gets(op)
        if op in ("Query", "Scan", "PartiQLSelect"):
            return self.range(op)
        return self.writes(op)

    def store(self, items, lsi_projection):
        gsis = [index("gsi", ["g"], ["p"])] * ("gsi" in self.indexes)
        lsis = [index("lsi", ["k", "l"], lsi_projection)] * ("lsi" in self.indexes)
        self.emulator.create_table(table(self.name, ("k", "s"), gsis, lsis))
        self.emulator.fill(self.name, [one for one in items if one])

    def stored_keys(self):
        row = self.row
        sizes = row.get("branch_bytes") or row.get("item_bytes", row.get("entry_bytes"))
        sizes = sizes if isinstance(sizes, list) else [sizes] * row.get("items_in_range", row.get("items", 1))
        keys = [{"k": "a", "s": f"{number:04}"} for number in range(len(sizes))]
        items = []
        for key, size in zip(keys, sizes):
            entry = padded(key | {row["index"][0]: "a"}, "p", row["entry_bytes"]) if self.indexes else key
            items.append(size and strings(**padded(entry, "x", size)))
        self.store(items, ["p"])
        return [strings(**key) for key in keys]

    def gets(self, op):
        keys = self.stored_keys()
        if op == "BatchGetItem":
            return {"RequestItems": {self.name: {"Keys": keys} | self.read}}
        if op == "TransactGetItems":
            return {"TransactItems": [{"Get": {"TableName": self.name, "Key": key}} for key in keys]}
        projection = {"ProjectionExpression": "k"} if self.row.get("projection") else {}
        return {"TableName": self.name, "Key": keys[0]} | self.read | projection

    def range(self, op):
        row = self.row
        keys = self.stored_keys()
        if op == "PartiQLSelect":
            source = ".".join([self.name, *self.indexes])
            text = f"SELECT {'x' if row.get('fetch') else '*'} FROM {source} WHERE k = 'a'"
            if "branch_bytes" in row:
                text += " AND (" + " OR ".join(f"s = '{key['s']['S']}'" for key in keys) + ")"
            if "returned" in row:
                text += " AND x = 'nothing'"
            return "ExecuteStatement", {"Statement": text} | self.read
        request = {"TableName": self.name} | self.read
        if op == "Query":
            request |= {"KeyConditionExpression": f"{'g' if 'gsi' in self.indexes else 'k'} = :v"} | values(v="a")
        if "returned" in row:
            request["FilterExpression"] = "attribute_exists(nothing)"
        if row.get("fetch"):
            request["Select"] = "ALL_ATTRIBUTES"
        named = {"IndexName": "index", "Limit": "limit", "Select": "select"}
        return op, request | {parameter: row[name] for parameter, name in named.items() if name in row}

    def writes(self, op):
        own = next((action for word, action in ACTIONS.items() if word in op), None)
        actions = self.row.get("actions") or [self.row | {"action": own}]
        self.indexes = [one["kind"] for one in actions[0]["indexes"]]
        # Some items are too small for longer keys.
        keys = [{"k": "a", "s": letter} for letter in "abc"[: len(actions)]]
        changes = [
            (action["action"], strings(**key), item_around(action, key, False), item_around(action, key, True))
            for action, key in zip(actions, keys)
        ]
        self.store([old for _, _, old, _ in changes], "ALL")
        if op.startswith("PartiQL"):
            return "ExecuteStatement", self.statement(*changes[0])
        if op == "ExecuteTransaction":
            return op, {"TransactStatements": [self.statement(*change) for change in changes]}
        if op == "BatchWriteItem":
            members = [
                {"PutRequest": {"Item": new}} if new else {"DeleteRequest": {"Key": key}} for _, key, _, new in changes
            ]
            return op, {"RequestItems": {self.name: members}}
        if op == "TransactWriteItems":
            members = [{change[0].title().replace("_", ""): self.write(*change)} for change in changes]
            return op, {"TransactItems": members, "ClientRequestToken": self.name}
        return op, self.write(*changes[0])

    def write(self, action, key, old, new):
        request = {"TableName": self.name} | (NEVER if self.row.get("condition_failed") else ALWAYS)
        if action == "put":
            return request | {"Item": new}
        if action == "update":
            texts = {name: value["S"] for name, value in new.items() if name not in key}
            expression = "SET " + ", ".join(f"{name} = :{name}" for name in texts)
            if gone := [name for name in old or {} if name not in new]:
                expression += " REMOVE " + ", ".join(gone)
            request |= {"UpdateExpression": expression} | values(**texts)
        return request | {"Key": key}

    def statement(self, action, key, old, new):
        if action == "put":
            pairs = ", ".join(f"'{name}': '{value['S']}'" for name, value in new.items())
            return {"Statement": f"INSERT INTO {self.name} VALUE {{{pairs}}}"}
        where = f"WHERE k = 'a' AND s = '{key['s']['S']}'"
        if action == "delete":
            return {"Statement": f"DELETE FROM {self.name} {where}"}
        [name] = [name for name in new if new[name] != old[name]]
        return {"Statement": f"UPDATE {self.name} SET {name} = '{new[name]['S']}' {where}"}

    def expected(self):
        """A call that is refused takes nothing."""
        expect = self.row["expect"]
        units = {self.name: (expect.get("table_read", 0), expect.get("table_write", 0))}
        for kind, write in zip(self.indexes, expect.get("index_write") or [0]):
            units[f"{self.name}/{kind}"] = (expect.get("index_read", 0), write)
        return {target: both for target, both in units.items() if any(both)}


def replay_rows(url, rows):
    replays = [Replay(row, f"row_{number}", Client(url)) for number, row in enumerate(rows)]
    with fake_upstream(url) as upstream, recorded(upstream.url) as recording:
        for replay in replays:
            row = replay.row
            op, request = replay.request()
            if row.get("replay"):
                recording.client.call(op, request, f"before-{row['id']}")
            if row["op"] == "PartiQLInsert" and row.get("condition_failed"):
                upstream.script(op, error("DuplicateItemException"))  # moto would overwrite the item
            if row["id"] == "query-page-133.5":
                upstream.script(op, reply({"Count": 25, "ScannedCount": 25}))  # dynalite would cut it an item sooner
            found = recording.client.attempt(op, request, row["id"])
            is_to_fail = "error" in row["expect"] or row.get("condition_failed", False)
            assert found.status == (400 if is_to_fail else 200), f"{row['id']}: {found.body[:300]}"
    same(recording.file["not_read"], [])
    pairs = [(replay.row["id"], recording.units(replay.row["id"]), replay.expected()) for replay in replays]
    faults = [f"{name}: {found}, not {expected}" for name, found, expected in pairs if found != expected]
    assert not faults, "\n".join(["", *faults])


def needs_moto(row):
    return "Transact" in row["op"] or "PartiQL" in row["op"]


def test_the_rows_that_are_left_out():
    same(
        Counter(obstacle(row) for row in ROWS),
        {
            None: 127,
            "an expiry is no call": 2,
            "replicas, DAX and Kinesis do not show in a call": 10,
            "an emulator has no partitions": 2,
            "its figure is disputed": 2,
        },
    )


def test_rows_on_dynalite():
    with dynalite() as url:
        replay_rows(url, [row for row in ROWS if not obstacle(row) and not needs_moto(row)])


def test_rows_on_moto():
    with moto() as url:
        replay_rows(url, [row for row in ROWS if not obstacle(row) and needs_moto(row)])


run_tests(globals())
