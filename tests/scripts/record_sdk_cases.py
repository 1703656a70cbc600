"""The journeys that each SDK makes, with their units by DynamoDB's rules.

A write takes a unit for each 1,024 bytes or part. A strong read takes one for each 4,096, and an eventual read half.
"""

import base64
from dataclasses import dataclass
from typing import Any

from record_tools import Json, Units, index, item, strings, table, values

FAILED = "ConditionalCheckFailedException"
CANCELLED = "TransactionCanceledException"
STRONG = {"ConsistentRead": True}
PROJECTIONS: dict[str, str | list[str]] = {"all": "ALL", "keys": "KEYS_ONLY", "some": ["note"]}


@dataclass
class Call:
    op: str
    input: Json
    pages: bool = False  # it is repeated to its last page
    error: str = ""


@dataclass
class Case:
    name: str
    units: Units
    calls: list[Call]
    counted_calls: int | None = None  # if not all
    dynalite_is_wrong: bool = False  # about the table's units

    @property
    def needs_moto(self) -> bool:
        return any("Transact" in call.op or "Execute" in call.op for call in self.calls)


def key(pk: str, sk: str = "a") -> Json:
    return strings(pk=pk, sk=sk)


class Cases:
    """`suffix` ends each table's name, and is left out of the recording."""

    def __init__(self, suffix: str) -> None:
        self.plain, self.other, self.indexed, self.scanned, self.large = (
            name + suffix for name in ("plain", "other", "indexed", "scanned", "large")
        )
        self.tables = [table(name) for name in (self.plain, self.other, self.scanned, self.large)]
        gsis = [index(f"g_{name}", ["team"], kind) for name, kind in PROJECTIONS.items()]
        lsis = [index(f"l_{name}", ["pk", "grade"], kind) for name, kind in PROJECTIONS.items()]
        self.tables.append(table(self.indexed, gsis=gsis, lsis=lsis))
        self.all: list[Case] = []
        self.stored: dict[str, list[Json]] = {}
        for add_some in (
            self.gets,
            self.writes,
            self.queries,
            self.scans,
            self.batches,
            self.index_writes,
            self.index_reads,
            self.transactions,
            self.statements,
        ):
            add_some()

    def store(self, table_name: str, *items: Json) -> None:
        self.stored.setdefault(table_name, []).extend(items)

    def add(self, name: str, units: Units, *calls: Call, **more: Any) -> None:
        self.all.append(Case(name, units, list(calls), **more))

    def one(self, op: str, error: str = "", pages: bool = False, **parameters: Any) -> Call:
        return Call(op, {"TableName": self.plain} | parameters, pages, error)

    def gets(self) -> None:
        self.store(self.plain, item(9000, pk="get", sk="a"))
        for name, units, parameters in (
            ("get", 1.5, {}),
            ("get-strong", 3, STRONG),
            ("get-projected", 1.5, {"ProjectionExpression": "#s", "ExpressionAttributeNames": {"#s": "sk"}}),
            ("get-projected-to-nothing", 1.5, {"ProjectionExpression": "nothing"}),
            ("get-legacy", 3, {"AttributesToGet": ["sk"]} | STRONG),
            ("get-missing", 0.5, {"Key": key("nobody")}),
            ("get-missing-projected", 1, {"Key": key("nobody"), "ProjectionExpression": "sk"} | STRONG),
        ):
            self.add(name, {"plain": (units, 0)}, self.one("GetItem", **{"Key": key("get")} | parameters))

    def writes(self) -> None:
        def add(name: str, units: int, before: int, op: str, size: int = 0, **parameters: Any) -> None:
            if before:
                self.store(self.plain, item(before, pk=name, sk="a"))
            target = {"Item": item(size, pk=name, sk="a")} if op == "PutItem" else {"Key": key(name)}
            self.add(name, {"plain": (0, units)}, self.one(op, **target, **parameters))

        set_pad = {"UpdateExpression": "SET #p = :p", "ExpressionAttributeNames": {"#p": "pad"}}
        absent = {"ConditionExpression": "attribute_not_exists(pk)"}
        present = {"ConditionExpression": "attribute_exists(pk)"}
        add("put", 3, 0, "PutItem", 2049)
        add("put-over-larger", 5, 5000, "PutItem", 100, ReturnValues="ALL_OLD")
        add("put-if-absent", 2, 0, "PutItem", 2048, **absent)
        add("put-fails", 3, 3000, "PutItem", 100, error=FAILED, **absent)
        add("put-legacy-fails", 2, 2000, "PutItem", 100, error=FAILED, Expected={"pk": {"Exists": False}})
        add("update-grows", 4, 100, "UpdateItem", **set_pad, **values(p="y" * 3500), ReturnValues="UPDATED_OLD")
        add("update-shrinks", 6, 6000, "UpdateItem", **set_pad, **values(p="y"), ReturnValues="ALL_NEW")
        add("update-creates", 2, 0, "UpdateItem", **set_pad, **values(p="y" * 1500))
        add("update-fails", 4, 4000, "UpdateItem", error=FAILED, **set_pad, **values(p="y"), **absent)
        add("update-missing-fails", 1, 0, "UpdateItem", error=FAILED, **set_pad, **values(p="y"), **present)
        legacy = {"more": {"Action": "PUT", "Value": {"S": "y" * 2000}}, "hits": {"Action": "ADD", "Value": {"N": "1"}}}
        add("update-legacy", 3, 500, "UpdateItem", AttributeUpdates=legacy)
        clauses = "set a = if_not_exists(a, :a), b = list_append(:b, :b) remove nothing add hits :n"
        operands = {":a": {"S": "y" * 900}, ":b": {"L": [{"S": "y" * 500}]}, ":n": {"N": "1"}}
        add("update-clauses", 3, 500, "UpdateItem", UpdateExpression=clauses, ExpressionAttributeValues=operands)
        add("delete", 7, 7000, "DeleteItem")
        add("delete-missing", 1, 0, "DeleteItem")
        add("delete-fails", 2, 2000, "DeleteItem", error=FAILED, **absent)

        # Each name is 1 byte. The values are 3 + 300 + 1 + 1 + (3 + 1 + 2) + (3 + 1 + 1 + 2) + 3 + 4 = 325.
        typed = {
            "n": {"N": "1.5"},
            "b": {"B": base64.b64encode(bytes(300)).decode()},
            "t": {"BOOL": True},
            "u": {"NULL": True},
            "l": {"L": [{"S": "ab"}]},
            "m": {"M": {"k": {"N": "15"}}},
            "s": {"SS": ["a", "bc"]},
            "z": {"NS": ["1", "2"]},
        }
        for size, units in ((1024, 1), (1025, 2)):
            whole = item(size - 8 - 325, pk=f"typed-{size}", sk="a") | typed
            self.add(f"put-each-type-{size}", {"plain": (0, units)}, self.one("PutItem", Item=whole))

    def queries(self) -> None:
        self.store(self.plain, *(item(3000, pk="query", sk=f"s{n}", kind="ab"[n % 2]) for n in range(10)))

        def add(name: str, units: float, condition: str = "", more: Json | None = None, **parameters: Any) -> None:
            request = {"KeyConditionExpression": f"pk = :pk{condition}", **values(pk="query", **more or {})}
            self.add(name, {"plain": (units, 0)}, self.one("Query", **STRONG | request | parameters))

        of_kind = {"FilterExpression": "kind = :kind", "more": {"kind": "a"}}
        add("query", 8)  # 30,000 bytes
        add("query-eventual", 4, ConsistentRead=False)
        add("query-count", 8, Select="COUNT")
        add("query-projected", 8, ProjectionExpression="sk")
        add("query-filtered", 8, **of_kind)
        add("query-all-filtered", 8, more={"kind": "z"}, FilterExpression="kind = :kind")
        add("query-limited", 3, Limit=4, ScanIndexForward=False)
        add("query-limited-filtered", 3, Limit=4, **of_kind)
        add("query-limited-count", 3, Limit=4, Select="COUNT")
        add("query-between", 3, " AND sk BETWEEN :a AND :b", {"a": "s2", "b": "s4"}, Select="COUNT")
        add("query-begins", 1, " AND begins_with(sk, :a)", {"a": "s7"}, ProjectionExpression="sk")
        add("query-above", 2, " and (sk > :a)", {"a": "s7"}, ProjectionExpression="sk")
        add("query-from-key", 3, ExclusiveStartKey=key("query", "s6"), Select="COUNT")
        add("query-back-from-key", 5, ExclusiveStartKey=key("query", "s6"), ScanIndexForward=False, Select="COUNT")
        # Pages of 9,000, 9,000, 9,000 and 3,000 bytes.
        add("query-pages", 10, Limit=3, pages=True)
        add("query-pages-filtered", 10, Limit=3, pages=True, **of_kind)
        add("query-pages-reversed", 10, Limit=3, pages=True, ScanIndexForward=False, ProjectionExpression="kind")

        def test(operator: str, *operands: str) -> Json:
            return {"ComparisonOperator": operator, "AttributeValueList": [{"S": one} for one in operands]}

        conditions = {"pk": test("EQ", "query"), "sk": test("LT", "s6")}
        legacy = self.one("Query", KeyConditions=conditions, QueryFilter={"kind": test("EQ", "a")}, **STRONG)
        self.add("query-legacy", {"plain": (5, 0)}, legacy)
        empty = self.one("Query", KeyConditionExpression="pk = :pk", **values(pk="nobody"))
        self.add("query-empty", {"plain": (0.5, 0)}, empty, dynalite_is_wrong=True)

        # Each is 25 units, so the sum is the same wherever an emulator cuts its pages.
        self.store(self.large, *(item(102400, pk="large", sk=f"s{n:02}") for n in range(13)))
        request = {"TableName": self.large, "KeyConditionExpression": "pk = :pk", **values(pk="large"), **STRONG}
        self.add("query-megabyte", {"large": (325, 0)}, Call("Query", request, pages=True))
        self.add("query-megabyte-count", {"large": (325, 0)}, Call("Query", request | {"Select": "COUNT"}, pages=True))

    def scans(self) -> None:
        self.store(self.scanned, *(item(4096, pk=f"p{n}", sk="a", kind="ab"[n % 2]) for n in range(7)))
        request = {"TableName": self.scanned}
        of_kind = {"FilterExpression": "kind = :kind", **values(kind="a")}
        legacy = {"kind": {"ComparisonOperator": "EQ", "AttributeValueList": [{"S": "a"}]}}
        for name, units, parameters in (
            ("scan", 3.5, {}),
            ("scan-strong", 7, STRONG),
            ("scan-count", 3.5, {"Select": "COUNT"}),
            ("scan-filtered", 3.5, of_kind),
            ("scan-projected", 3.5, {"ProjectionExpression": "kind"}),
            ("scan-legacy", 3.5, {"ScanFilter": legacy}),
            ("scan-limited", 1, {"Limit": 2} | of_kind),
            ("scan-pages", 3.5, {"Limit": 2}),
            ("scan-pages-filtered", 3.5, {"Limit": 2} | of_kind),
        ):
            call = Call("Scan", request | parameters, pages="pages" in name)
            # dynalite takes every Scan to be eventual.
            self.add(name, {"scanned": (units, 0)}, call, dynalite_is_wrong=parameters == STRONG)
        segments = [Call("Scan", request | of_kind | {"Segment": n, "TotalSegments": 2}) for n in range(2)]
        self.add("scan-segments", {"scanned": (3.5, 0)}, *segments, counted_calls=1)

    def batches(self) -> None:
        self.store(self.plain, item(5000, pk="batch", sk="a"), item(100, pk="batch", sk="b"))
        self.store(self.other, item(9000, pk="batch", sk="a"))
        keys = {"Keys": [key("batch", sk) for sk in "abc"]}
        for name, parameters in (
            ("batch-get", {}),
            ("batch-get-projected", {"ProjectionExpression": "nothing, sk"}),
            ("batch-get-legacy", {"AttributesToGet": ["sk"]}),
        ):
            request = {self.plain: keys | parameters, self.other: keys | parameters | STRONG}
            units: Units = {"plain": (1 + 0.5 + 0.5, 0), "other": (3 + 1 + 1, 0)}
            self.add(name, units, Call("BatchGetItem", {"RequestItems": request}))

        self.store(self.plain, item(4000, pk="batch-write", sk="b"), item(3000, pk="batch-write", sk="c"))
        puts = [{"PutRequest": {"Item": item(1500, pk="batch-write", sk=sk)}} for sk in "ab"]
        deletes = [{"DeleteRequest": {"Key": key("batch-write", sk)}} for sk in "cd"]
        others = [{"PutRequest": {"Item": item(1500, pk="batch-write", sk=sk)}} for sk in "ef"]
        write = Call("BatchWriteItem", {"RequestItems": {self.plain: puts + deletes, self.other: others}})
        self.add("batch-write", {"plain": (0, 2 + 4 + 3 + 1), "other": (0, 2 + 2)}, write)

    def entry(self, pk: str, sk: str = "a") -> Json:
        """5 write units, of which an index with `note` holds 2, and one with keys alone 1."""
        return item(5000, pk=pk, sk=sk, team=pk, grade=sk, note="n" * 1500)

    @staticmethod
    def written(own: int, gsis: tuple[int, int, int], lsis: tuple[int, int, int]) -> Units:
        """The indexes are in the order of PROJECTIONS."""
        targets = ["indexed"] + [f"indexed/{kind}_{name}" for kind in "gl" for name in PROJECTIONS]
        return {target: (0, units) for target, units in zip(targets, (own, *gsis, *lsis)) if units}

    def index_writes(self) -> None:
        whole, twice, none = (5, 1, 2), (10, 2, 4), (0, 0, 0)

        def add(name: str, units: Units, op: str, is_stored: bool = True, **parameters: Any) -> None:
            if is_stored:
                self.store(self.indexed, self.entry(name))
            target = {"Item": self.entry(name)} if op == "PutItem" else {"Key": key(name)}
            self.add(name, units, self.one(op, TableName=self.indexed, **target | parameters))

        def update(name: str, units: Units, expression: str, **texts: str) -> None:
            add(name, units, "UpdateItem", UpdateExpression=expression, **values(**texts) if texts else {})

        add("index-put", self.written(5, whole, whole), "PutItem", is_stored=False)
        add("index-put-same", self.written(5, none, none), "PutItem")
        add("index-put-sparse", self.written(5, none, none), "PutItem", False, Item=item(5000, pk="sparse", sk="a"))
        absent = "attribute_not_exists(pk)"
        add("index-delete-fails", self.written(5, none, none), "DeleteItem", error=FAILED, ConditionExpression=absent)
        add("index-delete", self.written(5, whole, whole), "DeleteItem")
        update("index-set-unlisted", self.written(5, (5, 0, 0), (5, 0, 0)), "SET extra = :v", v="1")
        update("index-set-listed", self.written(5, (5, 0, 2), (5, 0, 2)), "SET note = :v", v="short")
        update("index-move-global", self.written(5, twice, (5, 0, 0)), "SET team = :v", v="moved")
        update("index-move-local", self.written(5, (5, 0, 0), twice), "SET grade = :v", v="moved")
        update("index-leave-global", self.written(5, whole, (5, 0, 0)), "REMOVE team")

    def index_reads(self) -> None:
        self.store(self.indexed, *(self.entry("read", sk) for sk in "abcdef"))

        def add(name: str, index_name: str, units: float, fetched: float = 0, **parameters: Any) -> None:
            condition = "team = :v" if index_name.startswith("g") else "pk = :v"
            request = {"TableName": self.indexed, "IndexName": index_name, "KeyConditionExpression": condition}
            expected: Units = {f"indexed/{index_name}": (units, 0)} | ({"indexed": (fetched, 0)} if fetched else {})
            call = self.one("Query", **request, **values(v="read"), **parameters)
            self.add(name, expected, call, dynalite_is_wrong=True)

        # Six entries are 30,000 bytes, about 100, and about 9,100.
        for name, units in (("all", 8), ("keys", 1), ("some", 3)):
            add(f"gsi-{name}", f"g_{name}", units / 2)
            add(f"gsi-{name}-count", f"g_{name}", units / 2, Select="COUNT")
            add(f"lsi-{name}", f"l_{name}", units, **STRONG)
        add("gsi-pages", "g_all", 2.5 + 1.5, Limit=4, pages=True, ProjectionExpression="sk")
        add("lsi-projected", "l_some", 3, ProjectionExpression="note", **STRONG)
        add("lsi-fetch-all", "l_keys", 1, 6 * 2, Select="ALL_ATTRIBUTES", **STRONG)
        add("lsi-fetch-one", "l_keys", 0.5, 6 * 1, ProjectionExpression="note")
        add("lsi-fetch-for-filter", "l_keys", 0.5, 6 * 1, FilterExpression="attribute_exists(note)")

    def transactions(self) -> None:
        def on(table_name: str, action: str, **parameters: Any) -> Json:
            return {action: {"TableName": table_name} | parameters}

        self.store(self.plain, item(5000, pk="tx-get", sk="a"))
        gets = [
            on(self.plain, "Get", Key=key("tx-get")),
            on(self.plain, "Get", Key=key("nobody")),
            on(self.other, "Get", Key=key("batch"), ProjectionExpression="sk"),
        ]
        self.add("tx-get", {"plain": (4 + 2, 0), "other": (6, 0)}, Call("TransactGetItems", {"TransactItems": gets}))

        def writes(pk: str, condition: str) -> Json:
            self.store(self.plain, *(item(size, pk=pk, sk=sk) for sk, size in zip("abcd", (2000, 3000, 4000, 5000))))
            members = [
                on(self.plain, "Put", Item=item(1500, pk=pk, sk="a")),
                on(self.plain, "Update", Key=key(pk, "b"), UpdateExpression="SET extra = :v", **values(v="1")),
                on(self.plain, "Delete", Key=key(pk, "c")),
                on(self.plain, "ConditionCheck", Key=key(pk, "d"), ConditionExpression=condition),
            ]
            return {"TransactItems": members}

        doubled = 2 * (2 + 3 + 4 + 5)
        op = "TransactWriteItems"
        self.add("tx-write", {"plain": (0, doubled)}, Call(op, writes("tx", "attribute_exists(pk)")))
        cancelled = Call(op, writes("tx-cancelled", "attribute_not_exists(pk)"), error=CANCELLED)
        self.add("tx-cancelled", {"plain": (0, doubled)}, cancelled)
        repeated = Call(op, writes("tx-token", "attribute_exists(pk)") | {"ClientRequestToken": self.plain[-30:]})
        self.add("tx-first", {"plain": (0, doubled)}, repeated)
        self.add("tx-replay", {"plain": (2 * (1 + 1 + 1 + 2), 0)}, repeated)
        put = Call(op, {"TransactItems": [on(self.indexed, "Put", Item=self.entry("tx-index"))]})
        self.add("tx-index", self.written(10, (5, 1, 2), (5, 1, 2)), put)

    def statements(self) -> None:
        def statement(text: str, *parameters: str, **more: Any) -> Json:
            given = {"Parameters": [{"S": one} for one in parameters]} if parameters else {}
            return {"Statement": text} | given | more

        def add(name: str, units: Units, text: str, *parameters: str, **more: Any) -> None:
            self.add(name, units, Call("ExecuteStatement", statement(text, *parameters, **more)))

        # moto takes no quotes around an index, nor around a table in a batch.
        select = f"SELECT * FROM {self.plain} WHERE"
        by_key = f"{select} pk = ? AND sk = ?"
        add("sql-get", {"plain": (1.5, 0)}, by_key, "get", "a")
        add("sql-missing", {"plain": (1, 0)}, by_key, "nobody", "a", **STRONG)
        add("sql-query", {"plain": (8, 0)}, f"select sk from \"{self.plain}\" where pk = 'query'", **STRONG)
        add("sql-filtered", {"plain": (4, 0)}, f"{select} pk = ? AND kind = ?", "query", "a")
        add("sql-scan", {"scanned": (3.5, 0)}, f'SELECT * FROM "{self.scanned}" WHERE kind = ?', "a")
        branches = f"{select} pk = 'query' AND (sk = 's1' OR sk = 's2' OR sk = 'none')"
        add("sql-or", {"plain": (3, 0)}, branches, **STRONG)
        add("sql-in", {"plain": (1.5, 0)}, f"{select} pk = 'query' AND sk IN ['s1', 's2', 'none']")
        add("sql-in-partitions", {"plain": (8 + 3 + 1, 0)}, f"{select} pk IN ['query', 'get', 'nobody']", **STRONG)
        add("sql-begins", {"plain": (8, 0)}, f"{select} pk = 'query' AND begins_with(sk, 's')", **STRONG)
        add("sql-or-partitions", {"plain": (8 + 3, 0)}, f"{select} pk = 'query' OR pk = 'get'", **STRONG)
        add("sql-gsi", {"indexed/g_some": (1.5, 0)}, f"SELECT * FROM {self.indexed}.g_some WHERE team = ?", "read")
        fetch = f"SELECT note FROM {self.indexed}.l_keys WHERE pk = ?"
        add("sql-lsi-fetch", {"indexed/l_keys": (0.5, 0), "indexed": (6, 0)}, fetch, "read")

        def insert(pk: str) -> str:
            return f"INSERT INTO {self.plain} VALUE {{'pk': '{pk}', 'sk': 'a', 'pad': '{'x' * 2500}'}}"

        def update(pk: str) -> str:
            self.store(self.plain, item(4000, pk=pk, sk="b"))
            return f"UPDATE {self.plain} SET pad = 'short' WHERE pk = '{pk}' AND sk = 'b'"

        def delete(pk: str) -> str:
            self.store(self.plain, item(5000, pk=pk, sk="c"))
            return f"DELETE FROM {self.plain} WHERE pk = '{pk}' AND sk = 'c'"

        add("sql-insert", {"plain": (0, 3)}, insert("sql"))
        add("sql-update", {"plain": (0, 4)}, update("sql"))
        add("sql-delete", {"plain": (0, 5)}, delete("sql"))
        self.store(self.indexed, self.entry("sql-move"))
        move = f'UPDATE "{self.indexed}" SET team = ? WHERE pk = ? AND sk = ?'
        add("sql-move", self.written(5, (10, 2, 4), (5, 0, 0)), move, "moved", "sql-move", "a")

        reads = [statement(by_key, "get", "a"), statement(by_key, "nobody", "a")]
        for name, op, members, read, write in (
            ("sql-batch", "BatchExecuteStatement", "Statements", 1.5 + 0.5, 3 + 4 + 5),
            ("sql-tx", "ExecuteTransaction", "TransactStatements", 6 + 2, 2 * (3 + 4 + 5)),
        ):
            self.add(f"{name}-read", {"plain": (read, 0)}, Call(op, {members: reads}))
            changes = [statement(text(name)) for text in (insert, update, delete)]
            self.add(f"{name}-write", {"plain": (0, write)}, Call(op, {members: changes}))
