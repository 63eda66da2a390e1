import sys

# WebKitGTK runs on Linux alone, and each signing test needs both engines.
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]
