"""The names of the files in a run's folder, which are never read as part of a corpus."""

RESULTS = ("vectors.bin", "vocabulary.txt", "checkpoint.npz", "loss.csv", "loss.png")
RUN_FILES = (*RESULTS, "embeddings.txt", "tensorboard")  # all that a run may write
