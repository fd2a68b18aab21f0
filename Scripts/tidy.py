"""Runs clang-tidy on what has changed since it last passed: tidy.py BUILD_FOLDER, after a build.

A pass is remembered by the content of all that the file includes, so it holds in any checkout.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ParticleMechanics/tidy"
# Most files are compiled, and so linted, in batches.
OURS = re.compile(rf"/Unity/|^{re.escape(str(ROOT))}/(Core|Filters|Plugin|Testing)/.*\.cxx$")


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content.replace(bytes(ROOT), b"")).hexdigest()


@cache
def file_digest(file: Path) -> str:
    return digest_of(file.read_bytes())


def includes_in(build: Path) -> dict[str, list[Path]]:
    """By source file, as the compiler told Ninja. Objects that are out of date are left out."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    includes: dict[str, list[Path]] = {}
    for record in listing.strip().split("\n\n"):
        head, *names = record.splitlines() or [""]
        if names and head.endswith("(VALID)"):
            files = [Path(os.path.normpath(build / name.strip())) for name in names]
            includes.setdefault(str(files[0]), []).extend(files)
    return includes


def main(build: Path) -> int:
    commands: dict[str, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if OURS.search(entry["file"]):
            commands.setdefault(entry["file"], []).append(entry["command"])
    includes = includes_in(build)
    # Its version would also name the CPU.
    version = subprocess.check_output(["clang-tidy", "--version"], text=True).splitlines()[0]
    rules = [version, file_digest(ROOT / ".clang-tidy"), file_digest(Path(__file__))]

    def stamp_of(source: str) -> Path | None:
        if source not in includes:
            return None
        inputs = sorted(
            f"{file} {file_digest(file)}".removeprefix(str(ROOT)) for file in includes[source]
        )
        return CACHE / digest_of("\n".join([*rules, *commands[source], *inputs]).encode())

    stamps = {source: stamp_of(source) for source in commands}
    changed = [source for source, stamp in stamps.items() if not (stamp and stamp.exists())]

    def passes(source: str) -> bool:
        command = ["clang-tidy", "--quiet", "-p", str(build), source]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            print(f"{source}\n{done.stdout}{done.stderr}", flush=True)
        elif stamp := stamps[source]:
            stamp.touch()
        return done.returncode == 0

    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(passes, changed)).count(False)
    print(f"clang-tidy: {len(commands)} files, {len(changed)} changed, {failed} failed")
    return 1 if failed or not commands else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
