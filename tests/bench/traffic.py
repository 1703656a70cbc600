"""Seeded measured traffic."""
import math
import random
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

DAY = 1440
START = datetime(2027, 3, 1)  # a Monday


def rates(seed: int, days: int) -> list[int]:
    """Units a second, one a minute: nights at a fifth of the peak, slower weekends, noise, and short surges."""
    draw = random.Random(seed)
    peak_minute = draw.randrange(13 * 60, 20 * 60)
    day = [1200 + 800 * math.cos((minute - peak_minute) * math.tau / DAY) for minute in range(DAY)]
    levels = [level * (0.8 if number % 7 >= 5 else 1) * draw.gauss(1, 0.05) for number in range(days) for level in day]
    for _ in range(max(1, days * 2 // 3)):
        first, factor = draw.randrange(len(levels)), draw.uniform(1.5, 3)
        surge = slice(first, first + draw.randint(3, 30))
        levels[surge] = [level * factor for level in levels[surge]]
    return [round(level) for level in levels]


@cache
def times(days: int) -> list[str]:
    return [f"{START + timedelta(minutes=minute):%Y-%m-%dT%H:%M:%S}Z" for minute in range(days * DAY)]


def write_series(path: Path, seed: int, days: int) -> None:
    rows = (f"{time},{rate}\n" for time, rate in zip(times(days), rates(seed, days)))
    path.write_text("timestamp,units_per_second\n" + "".join(rows))


@cache
def month_as_text(seed: int) -> list[str]:
    return [str(rate) for rate in rates(seed, 30)]


def write_table_month(path: Path, number: int) -> None:
    """Reads and writes. Drawing each of a thousand tables afresh takes minutes, so they are turns of 32 months."""
    def column(seed: int) -> list[str]:
        month, turn = month_as_text(seed % 32), number * 37 % (30 * DAY)
        return month[turn:] + month[:turn]

    rows = map(",".join, zip(times(30), column(number), column(number + 11)))
    path.write_text("timestamp,reads_per_second,writes_per_second\n" + "\n".join(rows) + "\n")
