"""Runs a command, and prints its time, peak memory and output as JSON. Node cannot read a child's peak memory."""

import json
import resource
import subprocess
import sys
import time

given = sys.stdin.buffer.read()
started = time.perf_counter()
finished = subprocess.run(sys.argv[1:], input=given, capture_output=True, check=False)
milliseconds = 1000 * (time.perf_counter() - started)
if finished.returncode != 0:
    sys.exit((finished.stdout + finished.stderr).decode())
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
cpu = 1000 * (usage.ru_utime + usage.ru_stime)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"ms": milliseconds, "cpuMs": cpu, "peakBytes": peak, "output": finished.stdout.decode()}))
