"""Text files with a row for each sample: CSV from anywhere, Muse's and OpenBCI's."""

import csv
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import mne
import numpy as np
import pandas as pd

from ...errors import MotoreegError
from .markers import annotate, changes, tidy
from .roles import not_eeg, role_of
from .timing import clock_rate, counter_jumps, is_rising, time_jumps

FEWEST_ROWS, MOST_COLUMNS = 100, 1000
_NUMBER = re.compile(r"[-+]?((\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)


class NotARecording(MotoreegError):
    """A text file that holds something else, such as notes. In a folder it is skipped."""


class Head(NamedTuple):
    """What the first lines say about the rest."""

    separator: str
    decimal: str
    first_row: int
    names: list[str]
    named: bool
    preamble: str


def read_table(path: Path, sfreq: float | None) -> mne.io.RawArray:
    """The numbers are taken for microvolts. `sfreq` serves only if the file gives no rate of its own."""
    head = _read_head(path)
    table = _read_rows(path, head)
    roles = _column_roles(table, head)
    eeg = [name for name in table if roles[name] == "eeg"]
    if not eeg or "predicted" in table:  # the second is a table of our own
        raise NotARecording(f"{path.name} has no column that could be EEG. Its columns are: {', '.join(table)}.")
    if words := [name for name in eeg if table[name].dtype.kind != "f"]:
        raise MotoreegError(
            f"{path.name}: the column {words[0]} holds {table[words[0]].dropna().iloc[0]!r}, which is not a plain "
            "number. Save the file without units or thousands separators in its cells."
        )

    # Some programs give a marker a row of its own. That row is no sample, and the marker goes with the next one.
    marks = table[[name for name in table if roles[name] == "marker"]]
    is_sample = (table[eeg].notna().any(axis=1) | marks.where(marks != 0).isna().all(axis=1)).to_numpy()
    samples, sample_of_row = table[is_sample] if not is_sample.all() else table, np.cumsum(is_sample) - is_sample
    clocks = [_seconds(samples[name]) for name in table if roles[name] == "clock"]
    rate, clock, note = _find_rate(path, head, clocks, sfreq)
    jumps = [time_jumps(clock)] if clock is not None else []
    jumps += [counter_jumps(samples[name]) for name in table if roles[name] == "counter" and is_rising(samples[name])]

    kept = eeg + [name for name in table if roles[name] == "unknown name" and table[name].dtype.kind == "f"]
    x = samples[kept].to_numpy(float, copy=True).T
    x *= 1e-6
    raw = mne.io.RawArray(x, mne.create_info(kept, rate, ["eeg" if name in eeg else "misc" for name in kept]))
    raw.info["temp"] = {"note": note, "set_aside": {name: role for name, role in roles.items() if role != "eeg"}}
    markers = changes({name: marks[name].to_numpy() for name in marks})
    markers = [(sample_of_row[row], text) for row, text in markers]
    if clock is not None and len(restarts := jumps[0][clock[jumps[0]] == clock[0]]) and markers and is_sample.all():
        labels = marks[
            marks.nunique().idxmax()
        ]  # the clock starts again for each trial, whose label is in all its rows
        cue = np.abs(clock[: restarts[0]]).argmin()
        markers = (
            [(row, tidy(labels.iloc[row])) for row in cue + np.append(0, restarts)] if labels.notna().all() else markers
        )
    return annotate(raw, markers, jumps)


def _read_head(path: Path) -> Head:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = [line.strip("\r\n") for line in islice(iter(lambda: file.readline(100_000), ""), 3 * FEWEST_ROWS)]
    if any("\0" in line for line in lines):
        raise MotoreegError(f"{path.name} is not UTF-8 text. Save it as 'CSV UTF-8', or give it its true extension.")
    body = [line for line in lines if line.strip(" \t,;") and line[0] not in "#%"][-50:]
    separator = next((mark for mark in "\t;," if sum(mark in line for line in body) > len(body) / 2), " ")

    def fields(line: str) -> list[str]:
        cells = line.split() if separator == " " else next(csv.reader([line], delimiter=separator), [])
        return [cell.strip().strip('"') for cell in cells]

    rows = [fields(line) for line in body]
    counts = Counter(place for row in rows for place, cell in enumerate(row) if _NUMBER.fullmatch(cell))
    numeric = {place for place, count in counts.items() if count > len(rows) / 2}
    if not numeric or len(lines) < FEWEST_ROWS:
        raise NotARecording(
            f"{path.name} holds no table of samples, which needs {FEWEST_ROWS} rows of numbers or more."
        )
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if width > MOST_COLUMNS:
        raise MotoreegError(f"{path.name} has {width} columns. Save it with a row for each sample, not a column.")

    def is_data(row: list[str]) -> bool:
        cells = [cell for place, cell in enumerate(row) if place in numeric and cell]
        numbered = [cell for cell in row if cell] == [
            str(k) for k in range(width - (row[:1] == [""]))
        ]  # pandas' header
        return len(cells) > len(numeric) / 2 and all(map(_NUMBER.fullmatch, cells)) and not numbered

    first_row = next((k for k, line in enumerate(lines) if line[:1] not in "#%" and is_data(fields(line))), 0)
    above = [fields(line.lstrip("#% ")) for line in lines[:first_row]]
    header = max(reversed(above), key=lambda row: _looks_like_names(row, width), default=[])
    named = _looks_like_names(header, width) > 0
    if named and len(header) <= max(numeric):
        raise MotoreegError(
            f"{path.name} has {len(header)} column names but rows of {width} values. If commas serve both as separator "
            "and as decimal mark, the numbers cannot be told apart: save it with semicolons or decimal points."
        )
    names = (header if named else []) + [""] * width
    names = [name or f"column {k + 1}" for k, name in enumerate(names[: max(width, named * len(header)) + 1])]
    names = [name if name not in names[:k] else f"{name} (column {k + 1})" for k, name in enumerate(names)]
    commas = any("," in cell for row in rows for place, cell in enumerate(row) if place in numeric)
    return Head(separator, "," if commas else ".", first_row, names, named, "\n".join(lines[:first_row]))


def _looks_like_names(row: list[str], width: int) -> int:
    """More for a header than for a title, a row of units or a setting such as "rate, 256"."""
    known = sum(role_of(cell) != "unknown" for cell in row)
    words = {cell for cell in row if cell and not _NUMBER.fullmatch(cell)}
    return (len(words) + known) * (len(words) >= width / 2 and (len(row) >= width or known > 1))


def _read_rows(path: Path, head: Head) -> pd.DataFrame:
    try:
        table = pd.read_csv(
            path,
            sep=r"\s+" if head.separator == " " else head.separator,
            decimal=head.decimal,
            skiprows=head.first_row,
            names=head.names,
            index_col=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            encoding="utf-8-sig",
            encoding_errors="replace",
        )
    except pd.errors.ParserError as error:
        raise MotoreegError(
            f"{path.name} has uneven rows ({str(error).strip()}). Repair or remove that line."
        ) from None
    table = table.dropna(how="all")
    if table.dtypes.iloc[0].kind == "O":
        table = table[~table.iloc[:, 0].astype(str).str.match("[#%]", na=False)]
    if table.iloc[:, -1].isna().all():  # one more name than the head had, for a marker that only some rows carry
        table = table.iloc[:, :-1]
    return pd.DataFrame({name: _as_numbers(table[name], head.decimal) for name in table}, copy=False)


def _as_numbers(column: pd.Series, decimal: str) -> pd.Series:
    """In a column of numbers, a stray word such as "NaN" or "#VALUE!" is a missing sample. Markers keep their words."""
    if column.dtype.kind != "O":
        return column.astype(float)
    numbers = pd.to_numeric(column.astype(str).str.replace(decimal, "."), errors="coerce")
    return (
        numbers.astype(float) if numbers.count() > len(column) / 2 and role_of(str(column.name)) != "marker" else column
    )


def _column_roles(table: pd.DataFrame, head: Head) -> dict[str, str]:
    """By name where the name says enough, and otherwise by what the column holds."""
    roles = dict.fromkeys(table, "eeg") | not_eeg(list(table), strict=True)
    has_markers = "marker" in roles.values()
    for name in [name for name in table if role_of(name) == "unknown"]:
        column = table[name]
        if column.dtype.kind != "f":
            roles[name] = "clock" if column.nunique() > len(column) / 20 else "text" if has_markers else "marker"
        elif is_rising(column):
            roles[name] = "counter" if column.diff().mode().iloc[0] == 1 else "clock"
        elif not has_markers and 1 < column.nunique() <= 20 and column.diff().fillna(0).ne(0).mean() < 0.1:
            roles[name] = "marker" if (column.fillna(0) % 1 == 0).all() else roles[name]
    if head.named:
        return roles
    signals = table[[name for name in table if roles[name] == "eeg"]].head(10_000).diff().std()
    roles |= dict.fromkeys(signals.index[signals < signals.median() / 10], "other sensor")
    if re.search("OpenBCI|OBCI", head.preamble):  # a counter, then the board's channels, then its other sensors
        rest = [name for name in table.columns[1:] if roles[name] != "clock"]
        count = max((count for count in (4, 8, 16) if count <= len(rest)), default=len(rest))
        roles |= dict.fromkeys(rest[:count], "eeg") | dict.fromkeys(rest[count:], "other sensor")
    return roles


def _seconds(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "f":
        return column
    times = pd.to_datetime(column, errors="coerce", format="ISO8601", utc=True)
    return (times - times.min()).dt.total_seconds().rename("seconds")


def _find_rate(
    path: Path, head: Head, clocks: list[pd.Series], sfreq: float | None
) -> tuple[float, np.ndarray | None, str]:
    """The rate that the file states, else the one that its clock shows, else `sfreq`. Also that clock, and a note."""
    clock, measured = next(((one.to_numpy(), rate) for one in clocks if (rate := clock_rate(one))), (None, None))
    if clock is None and clocks and is_rising(clocks[0]):
        clock = clocks[0].to_numpy()
    stated = re.search(r"sampl\w*[ _]?(?:rate|freq\w*)(?:hz|[^\w\n])*(\d+(?:\.\d+)?) *(k?)", head.preamble.lower())
    if stated:
        return float(stated[1]) * (1000 if stated[2] else 1), clock, ""
    if measured and measured < 20:
        raise MotoreegError(f"{path.name} has {measured:g} row(s) a second, too few for EEG. Record every raw sample.")
    if measured and not (sfreq and abs(sfreq / measured - 1) < 0.02):
        return measured, clock, ""
    if sfreq is None:
        raise MotoreegError(
            f"{path.name} gives no sampling rate, and has no clock that shows it. Say at what rate it was recorded, "
            "as in sfreq=256 or --sfreq 256 (Muse: 256; OpenBCI Cyton: 250)."
        )
    return sfreq, clock, "" if measured else f"no rate is stated, so it is taken to be {sfreq:g} Hz"
