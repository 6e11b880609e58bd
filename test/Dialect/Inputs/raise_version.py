"""Copies bytecode that has one versioned dialect, with that dialect at version 2."""

import sys
from pathlib import Path

# A dialect-version section: its id, its length (1) and the version, the last two as varints.
VERSION_1 = bytes([7, 0b11, 0b11])
VERSION_2 = bytes([7, 0b11, 0b101])

bytecode = Path(sys.argv[1]).read_bytes()
assert VERSION_1 in bytecode
Path(sys.argv[2]).write_bytes(bytecode.replace(VERSION_1, VERSION_2, 1))
