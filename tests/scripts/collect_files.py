"""Reads what scripts/collect-metrics writes."""

import gzip
import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]
COLLECTOR = Path(__file__).resolve().parents[2] / "scripts" / "collect-metrics"


def files_in(folder: Path) -> list[str]:
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def files_of(*tables: str) -> list[str]:
    return sorted(table + ending for table in tables for ending in (".metrics.json.gz", ".table.json"))


def outputs_of(folder: Path, table: str) -> list[Json]:
    text = (folder / f"{table}.table.json").read_text(encoding="utf-8")
    outputs = []
    while text := text.lstrip():
        output, end = json.JSONDecoder().raw_decode(text)
        outputs.append(output)
        text = text[end:]
    return outputs


def settings_of(folder: Path, table: str) -> Json:
    return {key: value for output in outputs_of(folder, table) for key, value in output.items()}


def metrics_of(folder: Path, table: str) -> tuple[Json, Json]:
    """What "Collected" holds, and the output of get-metric-data."""
    header, output = gzip.decompress((folder / f"{table}.metrics.json.gz").read_bytes()).splitlines()
    return json.loads(header)["Collected"], json.loads(output)
