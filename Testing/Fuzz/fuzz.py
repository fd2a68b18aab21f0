"""Gives the plugin's readers damaged files. It fails unless each is read or clearly refused."""

import argparse
import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import checkpoints
import setups
import tables
from paraview import simple
from trial import PASSES, verdict_on

READERS = {"checkpoints": checkpoints, "setups": setups, "tables": tables}


def failures_of(name, seeds, top):
    """Their count. The files of each stay in a folder under `top`."""
    reader, samples, tally = READERS[name], top / "samples", Counter()
    samples.mkdir()
    reader.prepare(samples)
    for seed in seeds:
        folder = top / f"{name}-{seed}"
        folder.mkdir()
        description, read = reader.make(samples, folder, Random(seed))
        verdict = verdict_on(read, folder)
        tally[verdict if verdict in PASSES else "failed"] += 1
        if verdict in PASSES:
            shutil.rmtree(folder)
        else:
            print(f"{name}, seed {seed}: {verdict}\n  {description}", flush=True)
    shutil.rmtree(samples)
    print(f"{name}: {', '.join(f'{count} {kind}' for kind, count in sorted(tally.items()))}")
    return tally["failed"]


def main():
    parser = argparse.ArgumentParser("Scripts/fuzz", description=__doc__)
    parser.add_argument("--reader", action="append", choices=READERS, help="by default, all")
    parser.add_argument("--seed", type=int, default=0, help="that of the first case")
    parser.add_argument("--cases", type=int, default=1000, help="for each reader")
    options = parser.parse_args()
    simple.LoadPlugin(os.environ["PARTICLEMECHANICS_PLUGIN"], ns=vars(simple))
    top = Path(tempfile.mkdtemp(prefix="fuzz-"))
    seeds = range(options.seed, options.seed + options.cases)
    if sum(failures_of(name, seeds, top) for name in options.reader or READERS):
        sys.exit(f"The files and logs of the failures are in {top}.")
    top.rmdir()


if __name__ == "__main__":
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    main()
