"""What the lessons import: the markers of their exercises."""

from word2vec.course.marking import Verdict, check, check_neighbours, mark

__all__ = ["Verdict", "check", "check_neighbours", "mark"]
