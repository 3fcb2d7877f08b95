"""The process exits with 0 although the thread that did the work has died."""

import threading

threading.Thread(target=lambda: 1 // 0).start()
