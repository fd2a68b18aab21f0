"""Damaged checkpoints. Only their container is known: a line, then sections of counted entries."""

import hashlib
import io
import math
import shutil
import struct
import sys

from damage import damaged
from restart_scenes import SCENES

LAST_FRAME = 2
WORDS = {
    "i": [-1, 0, 1, 1000, 2**24, 2**31 - 1, -(2**31)],
    "q": [-1, 0, 1000, 2**31, 2**40, 2**63 - 1],
    "f": [math.nan, math.inf, 0, -1, 1e-38, 3e38],
    "d": [math.nan, -math.inf, 0, -1, 1e-300, 1e12, 1e300],
}


def unpacked(content):
    stream = io.BytesIO(content)

    def count():
        return int.from_bytes(stream.read(8), sys.byteorder)

    line, sections = stream.readline(), []
    while stream.tell() < len(content):
        sections.append([stream.read(count()) for _ in range(count())])
        stream.read(32)
    return line, sections


def sealed(line, sections):
    """With checksums that hold, so that the damage gets past them."""
    for entries in sections:
        sized = b"".join(len(entry).to_bytes(8, sys.byteorder) + entry for entry in entries)
        checksum = hashlib.md5(sized).hexdigest().encode()
        line += len(entries).to_bytes(8, sys.byteorder) + sized + checksum
    return line


def with_word(entry, random):
    kind = random.choice(list(WORDS))
    value = random.choice(WORDS[kind])
    word = struct.pack(kind, value)
    start = len(word) * random.randrange(max(len(entry) // len(word), 1))
    return entry[:start] + word + entry[start + len(word) :], f"{value} as {kind!r} at byte {start}"


def damaged_entries(content, random):
    line, sections = unpacked(content)
    section, index = random.choice(
        [(section, i) for section, entries in enumerate(sections) for i in range(len(entries))]
    )
    entries = sections[section]
    entry = entries[index]
    changed, change = random.choice([with_word, with_word, damaged])(entry, random)
    way, entries[index : index + 1] = random.choice(
        [
            *[(change, [changed])] * 8,
            ("lost", []),
            ("repeated", [entry, entry]),
            ("halved", [entry[: len(entry) // 2]]),
            ("doubled", [entry * 2]),
            ("zeroed", [bytes(len(entry))]),
            ("replaced by another", [random.choice(entries)]),
        ]
    )
    return sealed(line, sections), f"section {section}, entry {index} of {len(entry)} bytes: {way}"


def prepare(samples):
    for name, scene in SCENES.items():
        solver = scene(CheckpointFolder=str(samples / name))
        solver.UpdatePipelineInformation()
        solver.UpdatePipeline(solver.TimestepValues[LAST_FRAME])
        for file in (samples / name).iterdir():
            if sealed(*unpacked(file.read_bytes())) != file.read_bytes():
                raise ValueError(f"{file.name} is not in the container that this script knows.")


def make(samples, folder, random):
    name = random.choice(list(SCENES))
    run = shutil.copytree(samples / name, folder / name)
    file = random.choice(sorted(run.iterdir()))
    damage = damaged if random.random() < 0.1 else damaged_entries
    content, way = damage(file.read_bytes(), random)
    file.write_bytes(content)

    def read(look_at):
        solver = SCENES[name](CheckpointFolder=str(run))
        solver.UpdatePipelineInformation()
        # Backwards, so that each frame comes from its own file and is stepped from.
        look_at(solver, solver.TimestepValues[: LAST_FRAME + 2][::-1])

    return f"{name}/{file.name}, {way}", read
