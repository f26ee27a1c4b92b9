"""From settings to a trained run and its folder. Start at train.py."""
