"""The server's queues of requests. A crowd in one lane delays another by a batch at most."""

from webapp.web.marks import ViewMark

# The size of these lanes' batches. Their views must be short, and must not wait for a job.
BATCHED = {"moves": 48, "study": 16, "arrivals": 48, "files": 48}
TAKING_TURNS = "moves", "study"  # both may be busy for minutes, and two threads do less than one
THREADS = {"health": 1, "staff": 8, "others": 24} | dict.fromkeys(BATCHED, 8)

in_lane = ViewMark("lane", "others")
