"""The process that starts, limits and measures runs, one at a time.

It is apart from the server because it gives up root, adopts orphans, and must outlive a killed
server for long enough to end the run. It imports only the standard library, to start quickly.
"""
