"""Reads one damaged input in a process of its own, and judges what came of it."""

import os
import re
import resource
import signal
import time
import traceback
from pathlib import Path

import numpy as np
from scenes import arrays
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow

PASSES = ("read", "refused", "stopped")
# A sound input can ask for any number of steps. After this much CPU time its run is stopped.
PATIENCE = 0.5
HANG_SECONDS = 10
SPARE_BYTES = 2**31


def outcome_of(read):
    window = vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(window)
    stops, empty, spoilt = [], [], set()

    def stop_if_long(algorithm, _event):
        if time.process_time() > PATIENCE and algorithm.GetProgress() < 1:
            algorithm.SetAbortExecute(1)
            stops.append(True)

    def look_at(source, times):
        source.GetClientSideObject().AddObserver("ProgressEvent", stop_if_long)
        for when in times:
            ports = range(source.SMProxy.GetNumberOfOutputPorts())
            shown = [
                pair for port in ports if not stops for pair in arrays(source, when, port).items()
            ]
            empty.append(not shown)
            numbers = (pair for pair in shown if isinstance(pair[1], np.ndarray))
            spoilt.update(str(name) for name, values in numbers if not np.isfinite(values).all())

    try:
        read(look_at)
    except MemoryError:
        return "runaway allocation"
    # VTK gives bytes for what is not UTF-8.
    said = os.fsdecode(window.GetOutput() or "").encode(errors="replace").decode()
    errors = re.findall(r"(?s)ERROR: .*?\(0x[0-9a-f]+\): (.*?)\s*(?=ERROR: |Warning: |\Z)", said)
    if any("Out of memory" in error for error in errors):
        return "runaway allocation"
    if spoilt:
        return f"not finite: {', '.join(sorted(spoilt))}"
    # The project's errors are sentences, and those of the standard library are not.
    if unclear := [error for error in errors if not error.endswith(".")]:
        return f"unclear error: {unclear[0][-200:]!r}"
    if errors:
        return "refused"
    return "stopped" if stops else "no output and no error" if empty[-1] else "read"


def limit_this_process(seconds):
    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + SPARE_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A deadlock takes no CPU time.
    signal.alarm(30 * seconds)


def verdict_on(read, folder, seconds=HANG_SECONDS):
    """One of PASSES, or what went wrong. What the process printed is in the folder's log."""
    child = os.fork()
    if child == 0:
        with (folder / "log").open("w") as log:
            try:
                os.dup2(log.fileno(), 2)
                limit_this_process(seconds)
                (folder / "verdict").write_text(outcome_of(read))
                os._exit(0)
            except BaseException:
                traceback.print_exc(file=log)
                log.flush()
            finally:
                os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code in (-signal.SIGXCPU, -signal.SIGALRM):
        return "hang"
    if code != 0:
        return f"crash: {signal.Signals(-code).name if code < 0 else f'exit status {code}'}"
    return (folder / "verdict").read_text()
