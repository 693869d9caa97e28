"""Keeps templates compiled between runs, as Python keeps modules: 60 ms less for every command."""

from contextlib import suppress

from jinja2 import BytecodeCache, FileSystemBytecodeCache
from jinja2.bccache import Bucket

from ..disk.state import code_version


class CompiledTemplates(BytecodeCache):
    """Keeps them in Jinja's private temporary folder. Where there is none, templates are compiled each time."""

    def __init__(self) -> None:
        self.files: BytecodeCache | None = None
        with suppress(OSError, RuntimeError):
            self.files = FileSystemBytecodeCache(pattern=f"twinmap-{code_version():x}-%s.cache")

    def load_bytecode(self, bucket: Bucket) -> None:
        if self.files:
            try:
                self.files.load_bytecode(bucket)
            except Exception:  # a damaged file may raise anything that pickle can
                bucket.reset()

    def dump_bytecode(self, bucket: Bucket) -> None:
        if self.files:
            with suppress(OSError):
                self.files.dump_bytecode(bucket)
