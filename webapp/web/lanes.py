"""The server's queues of requests. A crowd in one lane delays another by a batch at most."""

from webapp.web.marks import ViewMark

# Lanes that share their batches, and the most that one takes from each. Their views must be short,
# and must not wait for a job.
BATCHED = {"moves": 48, "study": 16}, {"arrivals": 48, "files": 48}
THREADS = {"health": 1, "staff": 8, "others": 24, "batches": 16}

in_lane = ViewMark("lane", "others")
