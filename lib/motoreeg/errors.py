"""The error that names a cause and a next step. The command line prints it without a traceback."""

from collections.abc import Collection, Mapping, Sequence


class MotoreegError(ValueError):
    """Something that the user can put right."""


def require_known(kind: str, name: object, known: Collection) -> None:
    """Refuse a name that is not among the known ones, and list those."""
    if name not in list(known):
        raise MotoreegError(f"Unknown {kind} {name!r}. Choose from: {', '.join(map(str, known))}.")


def shortlist(names: Sequence[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def by_reason(reasons: Mapping[str, str]) -> str:
    """Names and their reasons, as in "C3, C4 (flat); Oz (railed)"."""
    groups = {why: [name for name in reasons if reasons[name] == why] for why in dict.fromkeys(reasons.values())}
    return "; ".join(f"{shortlist(names)} ({why})" for why, names in groups.items())
