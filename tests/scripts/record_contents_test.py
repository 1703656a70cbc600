"""What a recording holds: the same bytes for the same tests, no values, and the habits that it shows.

Usage: record_contents_test.py DDBCAP
"""

import base64
import random
import time
import uuid

from record_tools import (
    Client,
    ddbcap,
    dynalite,
    headers_for,
    index,
    item,
    recorded,
    run_tests,
    same,
    strings,
    table,
    values,
)


def shop_tests(url, seed):
    """Tests whose ids, times, placeholders and order all follow from `seed`."""
    chance = random.Random(seed)

    def new_id():
        return str(uuid.UUID(int=chance.getrandbits(128)))

    def placeholder():
        return f"p{chance.randrange(10 ** chance.randint(3, 8))}"

    def shuffled(*parts):
        return chance.sample(parts, len(parts))

    orders, users = f"orders-{new_id()}", f"users_{int(time.time() * 1000) + seed}"

    def place(run):
        customer = new_id()
        for size in shuffled(500, 700, 3000):
            texts = {"pk": customer, "sk": new_id(), "state": new_id(), f"seen-{new_id()}": "y"}
            client.call("PutItem", {"TableName": orders, "Item": dict(shuffled(*item(size, **texts).items()))}, run)
        name, value = placeholder(), placeholder()
        query = {"KeyConditionExpression": f"#{name} = :{value}", "ExpressionAttributeNames": {f"#{name}": "pk"}}
        client.call("Query", {"TableName": orders} | query | values(**{value: customer}), run)

    def sign_up(run):
        key = strings(id=new_id())
        a, b = f"a{placeholder()}", f"b{placeholder()}"
        clauses = shuffled("SET " + ", ".join(shuffled(f"#{a} = :{a}", f"joined = :{b}")), "remove invited")
        update = {"UpdateExpression": " ".join(clauses), "ExpressionAttributeNames": {f"#{a}": "email"}}
        given = values(**{a: new_id(), b: str(time.time_ns())})
        client.call("UpdateItem", {"TableName": users, "Key": key} | update | given, run)
        client.call("GetItem", {"TableName": users, "Key": key}, run)

    def upload(run):
        puts = [{"PutRequest": {"Item": item(900, id=new_id(), **{name: "1"})}} for name in shuffled("a", "b")]
        puts.append({"PutRequest": {"Item": strings(id=new_id(), width="1", height="1", colour="1")}})
        client.call("BatchWriteItem", {"RequestItems": {users: shuffled(*puts)}}, run)

    with recorded(url) as recording:
        client = recording.client
        indexes = shuffled(index("by-state", ["state"], shuffled("a", "b")), index("by-sk", ["sk"], "ALL"))
        for definition in shuffled(table(orders, gsis=indexes), table(users, ["id"])):
            # The recorder asks for a table that it did not see being made.
            chance.choice([client, Client(url)]).create_table(definition)
        for test in shuffled(*[place, sign_up, upload] * 3):
            test(f"{test.__name__}/{new_id()}")
    return recording


def test_the_same_tests_give_the_same_bytes(url):
    first, *others = (shop_tests(url, seed) for seed in range(5))
    for other in others:
        same(other.path.read_text(), first.path.read_text())
    same(list(first.file["tables"]), ["orders", "users"])
    update = "update-users-remove-invited-set-email-joined"
    same(list(first.file["patterns"]), ["batch-write-users", "get-users", "put-orders", "query-orders", update])
    same(first.units("sign_up"), {"users": (0.5, 1)})


def recording_of_tables(url, *definitions):
    with recorded(url) as recording:
        for definition in definitions:
            recording.client.create_table(definition)
            key = strings(**{part["AttributeName"]: "a" for part in definition["KeySchema"]})
            recording.client.call("PutItem", {"TableName": definition["TableName"], "Item": key}, "put")
            recording.client.delete_table(definition["TableName"])
    return recording


def test_ids_and_times_are_left_out_of_a_tables_name(url):
    names = {
        "a-table-0a1b2c3d-1111-4222-8333-444455556666": "a-table",
        "b-table-abcdefab-1111-4222-8333-444455556666": "b-table",
        "CTable0a1b2c3d-1111-4222-8333-444455556666": "CTable",
        "0a1b2c3d-1111-4222-8333-444455556666-d-table": "d-table",
        "e_table_0A1B2C3D_1111_4222_8333_444455556666_test": "e_table_test",
        "f.table.0a1b2c3d": "f.table",
        "g-table-abcdefab": "g-table",
        "h-table1799000000123": "h-table",
        "i-table-v2-2027": "i-table-v2-2027",
    }
    recording = recording_of_tables(url, *(table(name) for name in names))
    same(list(recording.file["tables"]), sorted(names.values()))
    same(recording.units("put"), dict.fromkeys(names.values(), (0, 1)))


def test_tables_of_one_name_with_other_keys_are_apart_in_any_order(url):
    tables = [table(f"test-{uuid.uuid4()}", key) for key in (["id"], ["pk", "sk"], ["id"])]
    forward, backward = recording_of_tables(url, *tables), recording_of_tables(url, *tables[1:], tables[0])
    same(forward.path.read_text(), backward.path.read_text())
    same(forward.units("put"), {"test": (0, 2), "test-form2": (0, 1)})


def test_a_table_that_setup_changes_keeps_its_name(url):
    indexed = table("migrated", gsis=[index("by-team", ["team"], "ALL")])
    with recorded(url) as recording:
        recording.client.create_table(table("migrated"))
        recording.client.delete_table("migrated")
        recording.client.create_table(indexed)
        recording.client.call("PutItem", {"TableName": "migrated", "Item": strings(pk="a", sk="a", team="a")}, "put")
    same(recording.units("put"), {"migrated": (0, 1), "migrated/by-team": (0, 1)})


def test_no_value_or_credential_is_recorded(url):
    binary = base64.b64encode(b"secret-bytes").decode()
    key = strings(pk="secret-partition", sk="secret-sort")
    attributes = {
        "team": {"S": "secret-team"},
        "number": {"N": "8675309"},
        "binary": {"B": binary},
        "nested": {"M": {"secret-member": {"L": [{"SS": ["secret-element"]}]}}},
        "secret@example.com": {"BOOL": True},
        "secret-2027-01-08": {"NULL": True},
    }
    signed = {
        "Authorization": headers_for("")["Authorization"].replace("dummy", "SECRETKEYID"),
        "X-Amz-Security-Token": "secret-token",
        "amz-sdk-invocation-id": "secret-invocation",
    }
    names = {"ExpressionAttributeNames": {"#secret": "secret@example.com", "#inner": "secret-member"}}
    update = {"UpdateExpression": "SET #secret = :secret, nested.#inner = :secret", **values(secret="secret-new")}
    query = {"KeyConditionExpression": "pk = :p", "FilterExpression": "team <> :t"}
    with recorded(url) as recording:
        recording.client.create_table(table("vault", gsis=[index("by-team", ["team"], "ALL")]))
        for op, request, status in (
            ("PutItem", {"Item": key | attributes}, 200),
            ("UpdateItem", {"Key": key} | update | names, 200),
            ("GetItem", {"Key": key, "ProjectionExpression": "#secret, nested.#inner"} | names, 200),
            ("Query", query | values(p="secret-partition", t="secret-other"), 200),
            ("Scan", {"ExclusiveStartKey": key}, 200),
            ("DeleteItem", {"Key": key, "Expected": {"team": {"Value": {"S": "secret-wrong"}}}}, 400),
            ("ExecuteStatement", {"Statement": "SELECT * FROM vault WHERE pk = 'secret-literal'"}, 400),
        ):
            found = recording.client.attempt(op, {"TableName": "vault"} | request, "all/secret-run", signed)
            same(found.status, status)
    same(len(recording.file["patterns"]), 6)
    for text in (recording.path.read_text(), recording.remarks):
        assert not any(part.lower() in text.lower() for part in ("secret", "8675309", binary, "AWS4")), text


def test_odd_names_and_keys_reach_a_workload(url):
    definition = table("odd.Table", gsis=[index("by.name", ["first name"], ["naïve"])])
    for attribute, kind in zip(definition["AttributeDefinitions"], "SNB"):
        attribute["AttributeType"] = kind
    attributes = strings(**{"first name": "a", "naïve": "b" * 2000, "a.b": "c", "#: {": "d"}) | {"sk": {"B": "AAE="}}
    with recorded(url) as recording:
        recording.client.create_table(definition)
        for journey, number in (("new", "10"), ("same", "1.0e1")):
            request = {"TableName": "odd.Table", "Item": attributes | {"pk": {"N": number}}}
            recording.client.call("PutItem", request, journey)
    same(recording.units("new"), {"odd.Table": (0, 2), "odd.Table/by.name": (0, 2)})
    same(recording.units("same"), {"odd.Table": (0, 2)})
    for arguments in (["init", "recording.json", "--output", "workload.yaml"], ["estimate", "workload.yaml"]):
        result = ddbcap(*arguments, folder=recording.path.parent)
        assert result.returncode == 0, result.stderr


# Findings


class Blog:
    """Posts by author, on a table of its own."""

    def __init__(self, client):
        self.client = client
        self.name = {"TableName": f"posts-{uuid.uuid4()}"}
        client.create_table(table(self.name["TableName"], gsis=[index("by-kind", ["kind"], "KEYS_ONLY")]))
        client.fill(self.name["TableName"], [strings(pk=pk, sk=f"{pk}-{n}") for pk in ("ann", "bob") for n in range(4)])

    def call(self, op, journey, **request):
        return self.client.call(op, self.name | request, journey)

    def get(self, journey, sk, **more):
        self.call("GetItem", journey, Key=strings(pk=sk.split("-")[0], sk=sk), **more)

    def query(self, journey, condition="", **more):
        request = {"KeyConditionExpression": f"pk = :pk{condition}", **values(pk="ann")}
        return [one["sk"]["S"] for one in self.call("Query", journey, **request | more)["Items"]]


def test_a_scan_is_flagged(url):
    with recorded(url) as recording:
        blog = Blog(recording.client)
        blog.call("Scan", "search")
        blog.call("Scan", "setup", Select="COUNT")
        blog.query("list", Limit=5)
    same(recording.flagged("scan"), {"scan-posts"})


def test_a_get_for_each_result_is_flagged(url):
    with recorded(url) as recording:
        blog = Blog(recording.client)
        for sk in blog.query("each", Limit=5):
            blog.get("each", sk)
        blog.get("first", blog.query("first", Limit=5)[0], ConsistentRead=True)
        for sk in blog.query("unrelated", Limit=5):
            blog.get("unrelated", sk.replace("ann", "bob"), ProjectionExpression="sk")
        for sk in blog.query("apart/1", Limit=5):
            blog.get("apart/2", sk, ProjectionExpression="pk")
    same(recording.flagged("get-per-result"), {"get-posts"})


def test_a_query_with_no_limit_is_flagged(url):
    with recorded(url) as recording:
        blog = Blog(recording.client)
        blog.query("all")
        blog.query("some", Limit=5)
        blog.query("one", " AND sk = :sk", **values(pk="ann", sk="ann-1"))
    same(recording.flagged("unlimited-query"), {"query-posts"})


def test_a_constant_key_is_flagged(url):
    with recorded(url) as recording:
        blog = Blog(recording.client)
        for run in range(3):
            blog.call("PutItem", f"post/{run}", Item=strings(pk=f"author-{run}", sk="a", kind="post"))
            draft = strings(pk=f"author-{run}", sk="b", kind=f"draft-{run}")
            blog.call("PutItem", f"draft/{run}", Item=draft, ConditionExpression="attribute_not_exists(pk)")
            blog.get(f"read/{run}", "ann-1")  # as tests do with a fixture
            blog.call("DeleteItem", f"purge/{run}", Key=strings(pk="bob", sk=f"bob-{run}"))
    same(recording.flagged("constant-key"), {"put-posts", "delete-posts"})
    same(recording.file["patterns"]["put-posts"]["constant_keys"], [{"table": "posts", "index": "by-kind"}])
    same(recording.file["patterns"]["delete-posts"]["constant_keys"], [{"table": "posts"}])


def test_an_item_that_is_read_twice_is_flagged(url):
    with recorded(url) as recording:
        blog = Blog(recording.client)
        for number in range(2):
            blog.get("twice", "ann-1")
            blog.get(f"two-runs/{number}", "ann-1", ConsistentRead=True)
            blog.get("two-items", f"ann-{number}", ProjectionExpression="pk")
            blog.get("written-between", "ann-1", ProjectionExpression="sk")
            blog.call("PutItem", "written-between", Item=strings(pk="ann", sk="ann-1"))
    same(recording.flagged("repeated-read"), {"get-posts"})


with dynalite() as emulator:
    run_tests(globals(), emulator)
