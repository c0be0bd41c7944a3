"""The server's queues of requests. A request waits only behind others in its own lane."""

from webapp.web.marks import ViewMark

# These are answered in batches, so their views must be short and must not wait for a job.
BATCHED = ("moves", "answers", "arrivals", "files")
THREADS = {"health": 1, "staff": 8, "others": 24} | dict.fromkeys(BATCHED, 8)

in_lane = ViewMark("lane", "others")
