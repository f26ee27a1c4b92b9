"""What each phase of a step does, in words, for each model and each loss."""

from word2vec.training.settings import Settings

# The text trace prints these, so they keep to ASCII.
PROBABILITIES = {
    "softmax": "A softmax over all the words turns each row of scores into probabilities.",
    "sampled-softmax": "A softmax over the right word and the candidates gives the probabilities.",
    "negative": "Each score's sigmoid is the probability that its pair is real. There is no "
    "softmax, so a row need not add up to 1.",
    "hierarchical": "Each score's sigmoid is the probability of a right turn at its node. R or L "
    "is the turn that leads to the word.",
}

WINDOW = {
    "skip-gram": "The window holds a centre word and the words around it, its context. Skip-gram "
    "guesses each context word (orange) from the centre (blue), so each makes one example.",
    "cbow": "The window holds a centre word and the words around it, its context. CBOW guesses "
    "the centre (orange) from the whole context (blue), so a window makes one example.",
}

LOOK_UP = {
    "skip-gram": "A word's input vector is its row of the table W_in. The centre's row is copied "
    "out and called h. It is all that the model knows when it guesses.",
    "cbow": "A word's input vector is its row of the table W_in. The context's rows are copied "
    "out, and their mean is called h. It is all that the model knows when it guesses.",
}

WORD_SCORE = (
    "Each word also has an output vector u, its row of W_out. Its score is the dot product h·u, "
    "which is large when the two point the same way. "
)
PREDICT = {
    "softmax": WORD_SCORE + "A softmax turns the scores of all the words into probabilities that "
    "add up to 1. The loss is small when the right word's is near 1.",
    "sampled-softmax": WORD_SCORE + "Only the right word and a few words drawn at random are "
    "scored. A softmax turns those scores into probabilities that add up to 1. The loss is small "
    "when the right word's is near 1.",
    "negative": WORD_SCORE + "The right word and a few words drawn at random each face one "
    "question: is this pair real? The sigmoid σ turns a score into the probability of yes, so "
    "these need not add up to 1. The loss is small when only the right word gets a yes.",
    "hierarchical": "The words are the leaves of a tree, and each fork, or node, has an output "
    "vector u, its row of W_out. The sigmoid σ turns the dot product h·u into the probability of "
    "turning right there. The loss is small when each turn on the way to the word is likely.",
}

SOFTMAX_FORMULAS = ["p = exp(score) / Σ exp(score)", "loss = −ln p(right word)"]
SIGMOID_FORMULA = "p = σ(score) = 1 / (1 + exp(−score))"
PREDICT_FORMULAS = {
    "softmax": SOFTMAX_FORMULAS,
    "sampled-softmax": SOFTMAX_FORMULAS,
    "negative": [SIGMOID_FORMULA, "loss = −ln p(right word) − Σ ln(1 − p(drawn word))"],
    "hierarchical": [SIGMOID_FORMULA, "loss = −Σ ln p (right turns) − Σ ln(1 − p) (left turns)"],
}

GRADIENTS = (
    "A gradient is a derivative: how fast the loss rises as a number rises. A score's gradient is "
    "its error, the probability less the ideal one. As score = h·u, the chain rule gives u that "
    "error times h, and gives h that error times u. A row's gradient is the sum over its uses. "
)
GRADIENT_OF_H = {
    "skip-gram": "The gradient of h goes to the centre's row.",
    "cbow": "The context's rows share the gradient of h equally.",
}

ADAGRAD = (
    "Each row moves against its gradient g, the way in which the loss falls. Adagrad keeps a sum "
    "for each row, which starts at 1 and grows with every gradient. It divides the move by the "
    "root of that sum, so a row that has had large gradients takes smaller steps."
)

MOVE = (
    "An output vector whose probability was too low is pulled in the direction of h, and one whose "
    "probability was too high is pushed the other way. Input vectors are pulled and pushed by "
    "those output vectors in turn. Words with the same neighbours get the same pulls, so their "
    "input vectors come to point the same way."
)


def explanations(settings: Settings) -> list[dict[str, object]]:
    """The name, the words and the formulas of each phase, in order."""
    is_cbow = settings.model == "cbow"
    h_formula = "h = mean of W_in[context]" if is_cbow else "h = W_in[centre]"
    gradient_formulas = [
        "error = p − ideal",
        "gradient of u = Σ error × h",
        "gradient of h = Σ error × u",
    ]
    adagrad_formulas = ["sum = sum + mean of g²", f"move = −{settings.lr:g} × g / √sum"]
    return [
        _phase("Window", WINDOW[settings.model], []),
        _phase("Look up", LOOK_UP[settings.model], [h_formula]),
        _phase("Predict", PREDICT[settings.loss], PREDICT_FORMULAS[settings.loss]),
        _phase("Gradients", GRADIENTS + GRADIENT_OF_H[settings.model], gradient_formulas),
        _phase("Adagrad", ADAGRAD, adagrad_formulas),
        _phase("Move", MOVE, ["new row = row + move"]),
    ]


def _phase(name: str, says: str, formulas: list[str]) -> dict[str, object]:
    return {"name": name, "says": says, "formulas": formulas}
