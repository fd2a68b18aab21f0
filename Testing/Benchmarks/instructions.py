"""Counts the instructions of Core's small cases under callgrind: instructions.py PROGRAM.

A count does not depend on what else the machine does. Valgrind has no AVX-512, so it is for AVX2.
"""

import json
import re
import subprocess
import sys
import tempfile


def instructions_in(program: str, case: str) -> float:
    """For each particle and step."""
    with tempfile.NamedTemporaryFile() as profile:
        command = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile.name}"]
        command += ["--toggle-collect=*timedFrame*", program, f"--benchmark_filter=^{case}$"]
        command += ["--benchmark_min_time=0", "--benchmark_format=json"]
        result = subprocess.run(command, capture_output=True, text=True, check=True)
    (run,) = json.loads(result.stdout)["benchmarks"]
    (count,) = re.findall(r"Collected : (\d+)", result.stderr)
    return int(count) / float(run["iterations"] * run["steps_in_frame"] * run["particles"])


def main() -> None:
    program = sys.argv[1]
    listing = [program, "--benchmark_list_tests", "--benchmark_filter=/Small/AVX2/threads:1"]
    print("| Case | Instructions for each particle and step |\n| --- | --- |")
    for case in subprocess.check_output(listing, text=True).split():
        print(f"| {case.split('/')[0]} | {instructions_in(program, case):.0f} |", flush=True)


main()
