"""A run as one portable file: writing it, reading it, and going on from it."""

from neuro.storage.run_file.reading import RunFile, read_run_file
from neuro.storage.run_file.writing import portable_file

__all__ = ["SUFFIX", "RunFile", "portable_file", "read_run_file"]

SUFFIX = ".neuro"
