"""Speed and memory, side by side with d20 and icepool: `python tests/benchmark/run.py`.

Each figure is the best of several fresh processes, ours and the peer's in turn, so that both meet the same machine.
"""

import os
import platform
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PEERS = ROOT / ".venv-peers"  # d20 pins an old Lark, so it cannot share our environment
ROUNDS = 7
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
os.environ.pop("PYTHONUNBUFFERED", None)


def peer_python():
    python = PEERS / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not PEERS.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "d20==1.1.2", "icepool==2.1.3"], check=True, capture_output=True
    )
    return python


def job(python, *words):
    done = subprocess.run([python, HERE / "jobs.py", *map(str, words)], check=True, capture_output=True, text=True)
    return float(done.stdout)


def whole_process(*command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def best(*measures, rounds=ROUNDS):
    return [min(times) for times in zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True)]


def readable(seconds):
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def against_peers():
    ours, theirs = sys.executable, peer_python()
    command = Path(ours).with_name("edscript"), "test", "step", "15", "vs", "10"
    one_liner = theirs, "-c", "import d20; print(d20.roll('1d20e20+1d6e6>=10'))"
    rows = {
        "a compiled test, with bindings": (lambda: job(ours, "compiled"), lambda: job(theirs, "d20_cached")),
        "the same, with bindings never seen": (
            lambda: job(ours, "compiled_new_numbers"),
            lambda: job(theirs, "d20_cached"),
        ),
        "`evaluate` on a new text": (lambda: job(ours, "fresh"), lambda: job(theirs, "d20_fresh")),
        "the whole process": (lambda: whole_process(*command), lambda: whole_process(*one_liner)),
        "`chances(3..40, 2..40)`, first call": (lambda: job(ours, "grid"), lambda: job(theirs, "icepool_grid")),
    }
    print("| work | edscript | peer | times faster |\n|---|---|---|---|")
    for name, measures in rows.items():
        own, peer = best(*measures)
        print(f"| {name} | {readable(own)} | {readable(peer)} | {peer / own:.1f} |")


def growth():
    print("\n| ten times the size | time | memory |\n|---|---|---|")
    for name, kind, size in (
        ("a script of 1,000 and of 10,000 lines", "script", 1_000),
        ("five rounds among 10 and among 100", "melee", 10),
        ("a spreadsheet of 1,000 and of 10,000 rows", "spreadsheet", 1_000),
        ("10,000 and 100,000 rolls, streamed", "stream", 10_000),
        ("a simulation of 1,000 and of 10,000 trials", "trials", 1_000),
    ):
        ratios = []
        for meter, rounds in (("time", 3), ("memory", 1)):
            small, large = best(
                *(lambda n=n, m=meter, k=kind: job(sys.executable, k, n, m) for n in (size, 10 * size)), rounds=rounds
            )
            ratios.append(f"{large / small:.1f}x")
        print(f"| {name} | {' | '.join(ratios)} |")


def questions():
    print("\n| question | time |\n|---|---|")
    for name, rounds, *words in (
        ("exact: twenty tests in a loop", 3, "twenty_tests"),
        ("exact: three attacks, with armor, wounds and Knockdown", 3, "three_attacks"),
        ("exact: refusing a question that is too large", 3, "too_large"),
        ("simulated: 10,000 fights of four against six ash hounds", 1, "fights", "ash_hound"),
        ("simulated: 10,000 fights of four against six raiders", 1, "fights", "raider"),
    ):
        (seconds,) = best(lambda words=words: job(sys.executable, *words), rounds=rounds)
        print(f"| {name} | {readable(seconds)} |")


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    for section in (against_peers, growth, questions):
        if len(sys.argv) == 1 or section.__name__ in sys.argv:
            section()
