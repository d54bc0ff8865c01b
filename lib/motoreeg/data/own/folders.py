"""Which files of a folder are recordings, and whose each is."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from ...errors import MotoreegError
from .formats import BINARY, TEXT

MOST_FILES = 50_000
_COMPANIONS = (".vmrk", ".amrk", ".eeg", ".dat", ".fdt")
_SIDECAR = r"sub-.*(\.json|_(events|channels|electrodes|scans|sessions)\.tsv)"
_NAMED = r"(?<![a-z])(?:subject|subj|sub|participant|person)(?:[-_ ]([a-z0-9]+)|(\d+))"
_NUMBERED = r"(?<![a-z0-9])(?:s(\d{2,3})|p(0?\d\d))(?!\d)|^a(\d\d)[te]\.gdf"  # S001R04, P12 but not P300; 2a's A01T
_NOT_A_PERSON = (
    r"(ses(sion)?|day|visit|run|block|part|train(ing)?|test(ing)?|val(idation)?|calibration|eeg|raw|data|recordings?"
    r"|subjects|participants|people|openbcisession|left|right|feet|hands|rest)?([-_ ].*|[\d_ .-]*)"
)


def find_recordings(place: Path) -> tuple[list[Path], list[Path]]:
    """The files to try, in natural order (run 2 before run 10), and the stray ones."""
    if place.is_file() or place.suffix.lower() == ".mff":
        headers = [place.with_suffix(suffix) for suffix in (".vhdr", ".set") if place.suffix.lower() in _COMPANIONS]
        return [next((header for header in headers if header.exists()), place)], []
    if not place.is_dir():
        raise MotoreegError(f"There is no file or folder {place}. Check the path.")
    paths, visited = list[Path](), set()
    for folder, folders, files in os.walk(place, followlinks=True):
        bids = "dataset_description.json" in files
        if os.path.realpath(folder) in visited:  # a link back up would never end
            folders[:] = files[:] = []
        visited.add(os.path.realpath(folder))
        paths += [
            Path(folder, name)
            for name in files + [name for name in folders if name.endswith(".mff")]
            if name[0] != "." and not bids
        ]
        folders[:] = [
            name
            for name in sorted(folders)
            if not re.search(r"^\.|^__MACOSX|\.mff$", name) and (name.startswith("sub-") or not bids)
        ]
        if len(paths) + len(visited) > MOST_FILES:
            raise MotoreegError(f"{place} holds more than {MOST_FILES:,} files. Name the folder of one study.")

    paths.sort(
        key=lambda path: [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", str(path).lower())]
    )
    headed = {path.parent for path in paths if path.suffix.lower() in (".vhdr", ".ahdr", ".set")}
    paths = [path for path in paths if not (path.suffix.lower() in _COMPANIONS and path.parent in headed)]
    paths = [path for path in paths if not re.fullmatch(_SIDECAR, path.name)]
    readable = {path for path in paths if path.name.lower().endswith((*BINARY, *TEXT)) and path.exists()}
    return [path for path in paths if path in readable], [path for path in paths if path not in readable]


def owners(paths: Sequence[Path], root: Path, classes: Collection[str] = ()) -> Sequence[int | str]:
    """Each file's subject. The first of these that a file has decides:

    1. "sub-anna", "subject 3" or the like in its path, from `root`'s own name down;
    2. a short form with two digits or more, such as S03 or P12;
    3. its first folder under `root` that is not named for a session, a date or a class;
    4. a short form with one digit, such as S3, at the start of its name; and failing that it is subject 1.
    """
    skipped = {name.lower() for name in classes}

    def person_folder(path: Path) -> str | None:
        folders = path.relative_to(root).parts[:-1] if path != root else ()
        named = (name for name in folders if name.lower() not in skipped)
        return next(
            (name for name in named if re.fullmatch(r"\d{1,3}", name) or not re.fullmatch(_NOT_A_PERSON, name.lower())),
            None,
        )

    def owner(path: Path) -> str:
        top = root.absolute().parent if path == root else root.absolute()
        parts = path.absolute().relative_to(top.parent).parts
        for pattern in (_NAMED, _NUMBERED):
            for part in parts[::-1] if pattern == _NAMED else parts[1:] or parts:
                if found := re.search(pattern, part.lower()):
                    return next(filter(None, found.groups()))
        short = re.match(r"[sp](\d)(?!\d)", path.name.lower())
        return person_folder(path) or (short[1] if short else "1")

    names = [str(int(name)) if name.isdecimal() else name for name in map(owner, paths)]
    return [int(name) for name in names] if all(name.isdecimal() for name in names) else names


def run_numbers(names: Sequence[str]) -> list[int]:
    """One person's runs: as their files' names number them if that tells them all apart, and otherwise in order."""
    found = [re.search(r"(?:(?<![a-z])run[-_ ]?|\dr)(\d+)", Path(name).name.lower()) for name in names]
    numbers = [int(number[1]) for number in found if number]
    return numbers if len(set(numbers)) == len(names) else list(range(1, len(names) + 1))


def class_in_name(name: str, events: dict[str, str]) -> str | None:
    """The class of a file whose name, or else whose folder, holds one of the markers as a word: "Left 2.csv"."""
    for part in reversed(Path(name).parts):
        words = [
            key
            for key in events
            if re.search("[^\\W\\d]", key) and re.search(rf"(?<![a-z]){re.escape(key.lower())}(?![a-z])", part.lower())
        ]
        classes = {
            events[word] for word in words if not any(word.lower() in other.lower() != word.lower() for other in words)
        }
        if len(classes) > 1:
            raise MotoreegError(f"{name} has no markers, and its name fits {' and '.join(sorted(classes))}. Rename it.")
        if classes:
            return classes.pop()
    return None
