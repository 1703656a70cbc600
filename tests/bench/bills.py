"""A seeded Cost and Usage Report in which most rows are other services', and the query that a peer runs on it."""
import gzip
import random
import shutil
from datetime import datetime, timedelta
from pathlib import Path

HOURS = 720
COLUMNS = ["identity/LineItemId", "bill/BillingPeriodStartDate", "lineItem/UsageAccountId", "lineItem/LineItemType",
           "lineItem/UsageStartDate", "lineItem/UsageEndDate", "lineItem/ProductCode", "lineItem/UsageType",
           "lineItem/ResourceId", "lineItem/UsageAmount", "lineItem/UnblendedCost", "lineItem/LineItemDescription",
           *(f"product/attribute{number}" for number in range(82))]
OTHER_SERVICES = [("AmazonEC2", "BoxUsage:m5.large"), ("AmazonS3", "Requests-Tier1"), ("AWSLambda", "Lambda-GB-Second")]


def write_bill(folder: Path, megabytes: int, seed: int = 15, tables: int = 20) -> None:
    """Half of the tables are on-demand. Each has reads, writes and storage in every hour."""
    draw = random.Random(seed)
    attributes = ",".join(draw.choice(["", "", "", "General purpose", "US East (N. Virginia)"]) for _ in COLUMNS[12:])
    with (folder / "bill.csv").open("w") as file:
        file.write(",".join(COLUMNS) + "\n")
        for hour in range(HOURS):
            start, end = ((datetime(2026, 11, 1) + timedelta(hours=h)).isoformat() + "Z" for h in (hour, hour + 1))

            def row(product: str, usage_type: str, resource: str, quantity: float, price: float) -> str:
                return (f"{draw.getrandbits(208):052x},2026-11-01T00:00:00Z,111111111111,Usage,{start},{end},{product},"
                        f'{usage_type},{resource},{quantity},{quantity * price:.10f},"a price, per unit",{attributes}\n')

            rows = []
            for table in range(tables):
                arn = f"arn:aws:dynamodb:us-east-1:111111111111:table/table-{table}"
                units = draw.randint(50, 100) * (table + 1)
                lines = ([("ReadRequestUnits", units * 3600, 0.125e-6), ("WriteRequestUnits", units * 900, 0.625e-6)]
                         if table % 2 else [("ReadCapacityUnit-Hrs", units, 0.00013), ("WriteCapacityUnit-Hrs", units, 0.00065)])
                for usage_type, quantity, price in [*lines, ("TimedStorage-ByteHrs", 0.5, 0.25)]:
                    rows.append(row("AmazonDynamoDB", usage_type, arn, quantity, price))
            wanted = megabytes * 2**20 // HOURS // len(rows[0])
            rows += [row(*draw.choice(OTHER_SERVICES), f"i-{draw.getrandbits(48):x}", draw.random(), 0.1)
                     for _ in range(wanted - len(rows))]
            draw.shuffle(rows)
            file.writelines(rows)
    with (folder / "bill.csv").open("rb") as plain, gzip.open(folder / "bill.csv.gz", "wb", compresslevel=6) as packed:
        shutil.copyfileobj(plain, packed)
    for name in ("bill.csv", "bill.csv.gz"):
        (folder / f"{name}.sql").write_text(
            f'SELECT "lineItem/ResourceId", "lineItem/UsageType", sum("lineItem/UnblendedCost") FROM \'{name}\' '
            "WHERE \"lineItem/ProductCode\" = 'AmazonDynamoDB' GROUP BY ALL;\n")
