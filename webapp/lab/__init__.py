"""The lab: learners compared on scripted, real and uploaded rounds."""
