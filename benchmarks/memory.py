import threading

import psutil


class PeakMemory:
    def __init__(self, *pids: int) -> None:
        self._processes = list(map(psutil.Process, pids))
        self._peak, self._stopped = 0, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> int:
        self._stopped.set()
        return self._peak

    def _watch(self) -> None:
        while not self._stopped.wait(0.02):
            self._peak = max(self._peak, *(one.memory_info().rss for one in self._processes))
