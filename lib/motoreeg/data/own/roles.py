"""What a channel's name says that it holds."""

import re
from collections.abc import Sequence

from ..electrodes import is_standard

_ROLES = {
    "marker": r"markers?|events?|d?trig(gers?)?|sti|stim(ulus)?|status|labels?|class|target|cue|condition|annotations?"
    r"|elements",
    "clock": r"times?|timestamps?|ts|clock|seconds?|secs?|date|datetime",
    "counter": r"index|idx|counter|count|samples?|packet|package|frame|row|num|unnamed|id|trial|epoch|block|run|session"
    r"|subject|fold|seed",
    "other sensor": r"\w?eog\w?|ecg|ekg|emg|acc(el(erometer)?)?[xyz]?|gyro?(scope)?[xyz]?|mag|motion|aux|analog|digital"
    r"|other|used|battery|resp|temp|ppg|gsr|eda|hsi|headbandon|quality|cq|impedance|interpolated|delta|theta|alpha|beta"
    r"|gamma|[xz]|ref|erg|plet",
}


def role_of(name: str) -> str:
    """ "electrode", "eeg" (a numbered one, say), one of the roles above, or "unknown"."""
    if is_standard(name):
        return "electrode"
    bare = re.sub(r"-ref$", "", re.sub(r"([a-z])([A-Z])", r"\1 \2", name.strip()).lower())
    words = re.findall("[a-z]+", bare)
    if words == ["trial", "type"]:
        return "marker"
    if words[:-1] and words[-1] in ("index", "count", "time", "onset"):  # of the marker, say, and not the marker itself
        return "counter" if words[-1] != "time" else "clock"
    for role, pattern in _ROLES.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return role
    if re.fullmatch(r"t\b.*", bare):
        return "clock"
    return "eeg" if words and words[0] in ("eeg", "exg", "ch", "chan", "channel") else "unknown"


def not_eeg(names: Sequence[str], strict: bool) -> dict[str, str]:
    """Those of the names that should not be taken for EEG, each with the reason.

    Among standard electrodes, a channel of unknown name could be anything, even the label. It is set aside if they
    are the majority or, for `strict`, if there is any.
    """
    roles = {name: role_of(name) for name in names}
    others = {name: role for name, role in roles.items() if role in _ROLES}
    if any(roles[name] in ("electrode", "unknown") for name in names):  # BioSemi's spare inputs
        others |= {name: "other sensor" for name in names if re.fullmatch(r"EXG\d", name)}
    n_standard = list(roles.values()).count("electrode")
    if n_standard > (0 if strict else (len(names) - len(others)) / 2):
        named_eeg = [name for name in names if name.lower().startswith("eeg")]
        others |= {
            name: "unknown name" for name in names if roles[name] in ("eeg", "unknown") and name not in named_eeg
        }
    return others
