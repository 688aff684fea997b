"""Files and pasted text, read into a dataset. docs/data-formats.md describes the rules."""

from kviz.data.reading.models import Reading, ReadOptions, Skipped
from kviz.data.reading.reader import read_file

__all__ = ["ReadOptions", "Reading", "Skipped", "read_file"]
