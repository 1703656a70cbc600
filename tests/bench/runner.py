"""One run of the benchmark: its settings, its scratch folder and its tables."""
import re
import shlex
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Optional, Union

from measure import Cost, Failed, measure

NOT_RUN = "not run"

# A cost, or why there is none.
Result = Union[Cost, str]


@dataclass
class Runner:
    program: Path
    scratch: Path
    quick: bool
    only: re.Pattern[str]
    limit: float
    peers: dict[str, Optional[str]]
    verdicts: list[str] = field(default_factory=list)
    failures: int = 0
    pending_heading: str = ""

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """Removed straight after use, since the largest inputs take a gigabyte each."""
        path = self.scratch / "inputs"
        path.mkdir()
        yield path
        shutil.rmtree(path)

    def wants(self, *words: str) -> bool:
        return bool(self.only.search(" ".join(words)))

    def ours(self, arguments: str, folder: Path, budget: float = 0.5) -> Result:
        # 1 is the verdict of a check or a review.
        return self.attempt([str(self.program), *shlex.split(arguments)], folder, budget, (0, 1))

    def peer(self, name: str, arguments: str, folder: Path, budget: float) -> Result:
        command = self.peers[name]
        return self.attempt([*shlex.split(command), *shlex.split(arguments)], folder, budget, (0,)) if command else NOT_RUN

    def attempt(self, command: list[str], folder: Path, budget: float, statuses: tuple[int, ...]) -> Result:
        try:
            return measure(command, folder, 0 if self.quick else budget, self.limit, statuses)
        except Failed as failure:
            self.failures += 1
            return f"**failed**: {failure}"

    def verdict(self, passed: bool) -> str:
        self.verdicts.append("pass" if passed else "**miss**")
        return self.verdicts[-1]

    def table(self, title: str, *columns: str) -> None:
        """Printed with its first row, so that a filter leaves no empty tables."""
        self.pending_heading = f"\n## {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}\n"

    def row(self, *cells: object) -> None:
        text = " | ".join(str(cell).replace("|", "\\|") for cell in cells)
        print(f"{self.pending_heading}| {text} |", flush=True)
        self.pending_heading = ""
