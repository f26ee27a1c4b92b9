"""The course's pictures. Each is drawn from its arguments: change them, and see what happens.

A notebook shows the returned `Picture`, and `picture.savefig("name.png")` writes it to a file.
"""

from word2vec.course.drawings.charts import draw_lines, draw_softmax
from word2vec.course.drawings.graph import draw_graph
from word2vec.course.drawings.layers import draw_lookup, draw_matmul, draw_subwords
from word2vec.course.drawings.models import draw_cbow, draw_skip_gram
from word2vec.course.drawings.plane import draw_arrows, draw_trails
from word2vec.course.drawings.tree import draw_tree
from word2vec.course.drawings.windows import draw_band, draw_window

__all__ = [
    "draw_arrows",
    "draw_band",
    "draw_cbow",
    "draw_graph",
    "draw_lines",
    "draw_lookup",
    "draw_matmul",
    "draw_skip_gram",
    "draw_softmax",
    "draw_subwords",
    "draw_trails",
    "draw_tree",
    "draw_window",
]
