"""The server's queues of requests. A crowd in one lane delays another by one batch at most."""

from webapp.web.marks import ViewMark

# The most that a batch takes from each lane. Their views must be short and must not wait for a job.
BATCHED = {"moves": 48, "answers": 16, "arrivals": 24, "files": 48}
THREADS = {"health": 1, "staff": 8, "others": 24, "batches": 16}

in_lane = ViewMark("lane", "others")
