"""The names of the files in a run's folder, which are never read as part of a corpus."""

# Every finished run has these.
RESULTS = ("vectors.bin", "vocabulary.txt", "checkpoint.npz", "loss.csv", "loss.png")

# These are all that a run may write.
RUN_FILES = (*RESULTS, "embeddings.txt", "tensorboard")
