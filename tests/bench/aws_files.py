"""Seeded files in the forms that AWS writes."""
import json
import random
from pathlib import Path
from typing import Any

import traffic

WORDS = "amber birch cedar delta ember fjord grove heath inlet juniper karst larch café 東京".split()


def export_line(draw: random.Random) -> str:
    def text(words: int) -> dict[str, str]:
        return {"S": " ".join(draw.choices(WORDS, k=words))}

    lines = [{"M": {"sku": text(1), "count": {"N": str(draw.randint(1, 9))}, "price": {"N": f"{draw.uniform(1, 99):.2f}"}}}
             for _ in range(draw.randint(1, 6))]
    item: dict[str, Any] = {"pk": {"S": f"{draw.getrandbits(96):024x}"}, "sk": {"N": str(draw.getrandbits(40))},
                            "paid": {"BOOL": draw.random() < 0.9}, "address": text(8), "lines": {"L": lines}}
    if draw.random() < 0.4:
        item["note"] = text(draw.randint(5, 200))
        item["tags"] = {"SS": draw.sample(WORDS, 3)}
    return json.dumps({"Item": item}, separators=(",", ":"), ensure_ascii=False) + "\n"


def export_lines(items: int) -> bytes:
    draw = random.Random(1)
    return "".join(export_line(draw) for _ in range(items)).encode()


def write_large_export(path: Path, size: int) -> None:
    block = export_lines(10_000)
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(block)


def write_template(path: Path, indexes_by_table: list[int]) -> None:
    def keyed_by(name: str) -> list[dict[str, str]]:
        return [{"AttributeName": name, "KeyType": "HASH"}]

    resources = {}
    for table, indexes in enumerate(indexes_by_table):
        keys = [f"g{index}" for index in range(indexes)]
        properties: dict[str, Any] = {
            "TableName": f"table-{table}", "BillingMode": "PAY_PER_REQUEST", "KeySchema": keyed_by("pk"),
            "AttributeDefinitions": [{"AttributeName": key, "AttributeType": "S"} for key in ["pk", *keys]]}
        if keys:
            properties["GlobalSecondaryIndexes"] = [
                {"IndexName": f"by-{key}", "KeySchema": keyed_by(key), "Projection": {"ProjectionType": "ALL"}}
                for key in keys]
        resources[f"Table{table}"] = {"Type": "AWS::DynamoDB::Table", "Properties": properties}
    path.write_text(json.dumps({"Resources": resources}, indent=1))


def write_metrics(path: Path, tables: int, days: int) -> None:
    """Hourly sums, as `aws cloudwatch get-metric-data` gives them."""
    stamps, sums = traffic.times(days)[::60], [rate * 360 for rate in traffic.rates(2, days)[::60]]
    results = [{"Id": f"m{table}", "Label": f"ConsumedWriteCapacityUnits TableName=table-{table} Stat=Sum Period=3600",
                "Timestamps": stamps, "Values": sums, "StatusCode": "Complete"} for table in range(tables)]
    path.write_text(json.dumps({"MetricDataResults": results}))


def write_price_list(path: Path, regions: int) -> None:
    """A page of `aws pricing get-products`, with made-up prices in made-up regions."""
    usages = ("ReadRequestUnits", "WriteRequestUnits", "ReadCapacityUnit-Hrs", "WriteCapacityUnit-Hrs",
              "TimedStorage-ByteHrs", "TimedPITRStorage-ByteHrs", "TimedBackupStorage-ByteHrs")
    products = [json.dumps({
        "publicationDate": "2027-02-01T00:00:00Z",
        "product": {"attributes": {"servicecode": "AmazonDynamoDB", "regionCode": f"xx-test-{region + 1}",
                                   "usagetype": f"XX{region}-{usage}"}},
        "terms": {"OnDemand": {"term": {"priceDimensions": {"rate": {"endRange": "Inf", "pricePerUnit": {"USD": "0.001"}}}}}},
    }) for region in range(regions) for usage in usages]
    path.write_text(json.dumps({"PriceList": products}, indent=1))
