"""Timing calls, commands and requests."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median


def seconds(function, inputs, clock=time.perf_counter):
    """The median time of one call."""
    times = []
    for item in inputs:
        began = clock()
        function(item)
        times.append(clock() - began)
    return median(times)


def busy(function, inputs):
    """In processor time. Other work interrupts a long call more often than a short one, which would swell a ratio."""
    return seconds(function, inputs, time.process_time)


def process(*command, repeat=1, cwd=None, processor=False):
    """The median wall or `processor` time of a whole run, and the peak memory of its largest process in MB."""
    usages = []

    def run(_):
        # A small parent, since a child's peak starts from that of the process that forked it.
        parent = "import resource as r,subprocess as s,sys;c=s.call(sys.argv[1:],stdout=s.DEVNULL);"
        parent += "u=r.getrusage(r.RUSAGE_CHILDREN);print(u.ru_utime+u.ru_stime,u.ru_maxrss/1024);sys.exit(c>1)"
        output = subprocess.check_output([sys.executable, "-S", "-c", parent, *map(str, command)], cwd=cwd)
        usages.append(map(float, output.split()))

    wall = seconds(run, range(repeat))
    times, peaks = zip(*usages, strict=True)
    return median(times) if processor else wall, max(peaks)


def cdtutor(*arguments, **options):
    return process(sys.executable, "-m", "cdtutor", *arguments, **options)


@contextmanager
def server():
    """The page's server on loopback. Gives a function that posts to it, and one that gives its memory in MB."""
    command = [sys.executable, "-m", "cdtutor", "serve", "--port", "0", "--timeout", "30"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as running:
        port = int(running.stdout.readline().split()[3].strip("/").rpartition(":")[2])

        def post(path, body):
            connection = HTTPConnection("127.0.0.1", port, timeout=60)
            connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
            response = connection.getresponse()
            response.read()
            connection.close()
            return response.status

        def memory():
            ours = [pid for pid in filter(str.isdigit, os.listdir("/proc")) if _session(int(pid)) == running.pid]  # noqa: PTH208
            return sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in ours) * 4 / 1024

        try:
            yield post, memory
        finally:
            running.send_signal(signal.SIGINT)


def _session(pid):
    try:
        return os.getsid(pid)
    except ProcessLookupError:
        return None
