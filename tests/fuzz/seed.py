"""Usage: seed.py TARGET FOLDER

Writes FOLDER/corpus from the texts in the examples, docs and tests, and FOLDER/dictionary from the words
that the target's reader looks for.
"""
import hashlib
import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]

# For each target: where its inputs are found, and where its words are.
PLACES = {
    "workload": ("examples/*.yaml docs/*.md tests/load/* tests/metering/* "
                 "tests/policy/* tests/evaluate/* tests/findings/* tests/plan/* tests/commands/*",
                 "src/load/format.cpp"),
    "quantities": ("tests/formats/series* tests/load/*", "src/input/quantity.cpp src/input/cron.cpp src/input/timestamp.cpp"),
    "series": ("tests/formats/series* examples/**/*.csv", "src/formats/metrics/* src/formats/kind.cpp"),
    "bills": ("tests/bills/* tests/support/made_bill.hpp", "src/formats/bills/*"),
    "items": ("tests/formats/items* tests/data/item_sizes.jsonl docs/item-sizes.md", "src/formats/items/*"),
    "sources": ("tests/formats/* examples/**/*.json", "src/formats/definitions/* src/formats/kind.cpp"),
    "requests": ("tests/record/*", "src/record/*"),
    "prices": ("tests/pricing/* pricing/prices.csv", "src/pricing/import.cpp src/pricing/price_book.cpp"),
}
LITERAL = re.compile(r'R"(\w*)\((.*?)\)\1"|"((?:[^"\\\n]|\\.)*)"', re.DOTALL)
CSV_ROWS = 40


def texts_in(path: Path) -> list[str]:
    text = path.read_text()
    if path.suffix in (".cpp", ".hpp"):
        joined = re.sub(r'(?<=[^)\\])"\n\s+"', "", text)  # a literal that goes on in the next line
        return [raw or plain.replace("\\n", "\n").replace('\\"', '"') for _, raw, plain in LITERAL.findall(joined)]
    if path.suffix == ".md":
        return re.findall(r"^```(?:yaml|json)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    if path.suffix == ".jsonl":
        return text.splitlines()
    if path.suffix == ".csv":
        return ["".join(text.splitlines(keepends=True)[:CSV_ROWS])]
    return [text]


def texts_at(patterns: str) -> Iterator[str]:
    for pattern in patterns.split():
        for path in sorted(ROOT.glob(pattern)):
            if path.is_file():
                yield from texts_in(path)


def main(target: str, folder: Path) -> None:
    inputs, readers = PLACES[target]
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for text in texts_at(inputs):
        (corpus / hashlib.sha1(text.encode()).hexdigest()).write_text(text)
    words = {word for text in texts_at(readers) for word in text.split("|") if re.fullmatch(r"[!-~]{2,40}", word)}
    quoted = ("".join(f"\\x{ord(letter):02x}" for letter in word.lstrip("=") or word) for word in sorted(words))
    (folder / "dictionary").write_text("".join(f'"{word}"\n' for word in quoted))


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in PLACES:
        sys.exit(f"{__doc__}\nThe targets are: {', '.join(PLACES)}")
    main(sys.argv[1], Path(sys.argv[2]))
