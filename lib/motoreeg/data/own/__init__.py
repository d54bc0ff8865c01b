"""Your own recordings: files as labs and hobbyists save them, made into the same `Trials` as everything else.

sources (which recording is whose) → formats (a file becomes a Raw) → survey (channels, markers, quality) → study
"""

from .inspection import inspect
from .study import Study, read

__all__ = ["Study", "inspect", "read"]
