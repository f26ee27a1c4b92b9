"""Pictures. Each function returns a matplotlib Figure; `save_figure` writes one."""

from nplayers.tools.diagram import plot_model
from nplayers.tools.figures import save_figure
from word2vec.plots.loss_curves import plot_loss
from word2vec.plots.word_map import plot_words

__all__ = ["plot_loss", "plot_model", "plot_words", "save_figure"]
