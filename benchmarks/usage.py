"""What this process and its descendants use."""

import threading
from contextlib import contextmanager, suppress

import psutil


class Memory(dict):
    """Megabytes over time: of the `driver` and its JVM together, and of the largest Python `worker` or child."""

    @property
    def peaks(self):
        return {kind: max(samples) for kind, samples in self.items()}


@contextmanager
def watching_memory():
    me, memory, finished = psutil.Process(), Memory(driver=[], worker=[]), threading.Event()

    def watch():
        while not finished.wait(0.5):
            with suppress(psutil.Error):
                workers = [p.memory_info().rss for p in me.children(recursive=True) if "python" in p.name()]
                memory["driver"].append(sum(p.memory_info().rss for p in [me, *me.children()]) >> 20)
                memory["worker"].append(max(workers, default=0) >> 20)

    threading.Thread(target=watch, daemon=True).start()
    yield memory
    finished.set()


def cpu_seconds():
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in processes)
