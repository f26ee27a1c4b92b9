"""Markers for a whole model, the optimizer's step and a training run's history."""

import numpy as np

from nplayers import Adagrad, FullSoftmaxWithLoss
from nplayers.contract import Floats, Layer
from word2vec.course.marking.numbers import close, gradient_of, short_numbers
from word2vec.course.marking.trial import Answer, NotYet, Trial
from word2vec.models import CBOW


def mark_cbow(answer: Answer) -> str:
    cases = [
        ([[0, 2, 4], [3, 1, 3]], [1, 0]),
        ([[1, 4], [4, 0]], [2, 2]),
        ([[3], [0], [2]], [4, 1, 3]),
    ]
    rng = np.random.default_rng(0)
    for contexts, target in cases:
        W_in = short_numbers(rng, 5, 4)
        W_out = short_numbers(rng, 5, 4)
        ids = {"contexts": np.array(contexts), "target": np.array(target)}
        _try_cbow(answer, Trial("MyCBOW", "", W_in=W_in, W_out=W_out, **ids))
    return "MyCBOW's loss and both tables' gradients equal those of word2vec.CBOW on three batches."


def _try_cbow(answer: Answer, trial: Trial) -> None:
    W_in, W_out, contexts, target = trial.inputs.values()
    own_in, own_out, own_contexts, own_target = trial.copies.values()
    library = CBOW(W_in, FullSoftmaxWithLoss(W_out))
    C = contexts.shape[1]
    summed = CBOW(W_in * C, FullSoftmaxWithLoss(W_out)).forward(contexts, target)

    with trial.running():
        model = answer(own_in, FullSoftmaxWithLoss(own_out))
        loss = model.forward(own_contexts, own_target)
    trial.require_written("MyCBOW.forward", loss)
    mistakes = {"The context's vectors were summed. CBOW takes their mean.": summed}
    trial.compare("the loss", loss, library.forward(contexts, target), mistakes)

    params = getattr(model, "params", [])
    for name, table in [("W_in itself", own_in), ("the loss's table, W_out", own_out)]:
        if not isinstance(params, list) or not any(param is table for param in params):
            hint = "An optimizer trains only what is in params. Collect those of every layer."
            raise trial.fault(f"params should be a list that holds {name}.", hint)
    if len(getattr(model, "grads", [])) != len(params):
        raise trial.fault("grads should hold one gradient for each array in params.")

    with trial.running():
        model.backward()
    library.backward()
    _compare_tables(trial, model, library, dout=1)

    dout = 2.5
    with trial.running():
        model.forward(own_contexts, own_target)
        model.backward(dout)
    library.backward(dout)
    _compare_tables(trial, model, library, dout)


def _compare_tables(trial: Trial, model: Layer, library: Layer, dout: float) -> None:
    trial.require_unaltered()
    C = trial.inputs["contexts"].shape[1]
    for name in ("W_out", "W_in"):
        expected = gradient_of(trial.inputs[name], library)
        with trial.running():
            got = gradient_of(trial.copies[name], model)
        untouched = "It is still zero: backward is not written yet, or stops before this table."
        mistakes = {
            untouched: 0 * expected,
            f"backward({dout}) must hand its dout on to the loss.": expected / dout,
            "The mean has a backward too, which shares dh among the context.": expected * C,
        }
        trial.compare(f"the gradient of {name}", got, expected, mistakes)


def mark_adagrad_step(answer: Answer) -> str:
    rng = np.random.default_rng(0)
    for shape, lr in [((2, 3), 0.5), ((3, 3), 0.1), ((4, 2), 0.3)]:
        W = short_numbers(rng, *shape)
        a = np.abs(short_numbers(rng, *shape))
        g = short_numbers(rng, *shape)
        g[-1] = 0  # a row that the batch did not touch
        _try_adagrad_step(answer, W, a, g, lr)
    return "adagrad_step changes W and a in place just as the library's Adagrad does."


def _try_adagrad_step(answer: Answer, W: Floats, a: Floats, g: Floats, lr: float) -> None:
    trial = Trial("adagrad_step", W=W, a=a, g=g, lr=lr)
    with trial.running():
        answer(*trial.copies.values())
    trial.require_unaltered("g")
    new_W = trial.copies["W"]
    new_a = trial.copies["a"]
    in_place = "`x = x + y` makes a new array and leaves the caller's as it was. Work in place."
    if close(new_W, W) and close(new_a, a):
        raise NotYet(f"adagrad_step changed neither W nor a. Is it not written yet? {in_place}")

    sums = a.copy()
    step = Adagrad().change(g, lr, ..., [sums])
    mistakes = {
        in_place: a,
        "a was overwritten. It should keep the sum of all the steps so far.": sums - a,
        "a sums the squares of the gradients.": a + g,
    }
    trial.compare("a, after the step,", new_a, sums, mistakes)
    mistakes = {
        in_place: W,
        "That step goes uphill. Move against the gradient.": W + step,
        "The step used the old a. Add this gradient's square first.": W - step * np.sqrt(sums / a),
        "The square root is missing.": W - step / np.sqrt(sums),
        "That is plain gradient descent: a plays no part in it.": W - lr * g,
        "The learning rate is missing.": W - step / lr,
    }
    trial.compare("W, after the step,", new_W, W - step, mistakes)


def mark_best_step(answer: Answer) -> str:
    # Each case has the held-out loss of some of the rows, by their place in the history.
    cases = [
        {1: 3.1, 3: 2.7, 4: 3.0, 5: 2.9},
        {0: 3.3, 2: 3.0, 3: 3.2, 4: 2.8, 5: 3.1},
        {0: 12.5, 4: 13.5},
        {2: 3.4, 6: 2.6},
    ]
    # These do not fall steadily, or going by them would look like taking the last row.
    losses = [4.0, 3.6, 3.3, 3.1, 2.5, 2.8, 2.4, 2.6]
    for holdouts in cases:
        history = [{"step": 50 * (place + 1), "loss": loss} for place, loss in enumerate(losses)]
        for place, holdout in holdouts.items():
            history[place]["holdout"] = holdout
        ranked = sorted(holdouts, key=holdouts.__getitem__)
        steps = [history[place]["step"] for place in ranked]
        trial = Trial("best_step", history=history)
        lowest = history[losses.index(min(losses))]
        lowest_measured = history[min(holdouts, key=losses.__getitem__)]
        wrong_key = 'has the lowest training loss. Compare the rows by "holdout", not by "loss".'
        mistakes = {
            f"That step {wrong_key}": lowest["step"],
            f"Of the rows with a held-out loss, that one {wrong_key}": lowest_measured["step"],
            "That is the row's place in the list. Return its step.": ranked[0],
            "That is the loss itself. Return its step.": holdouts[ranked[0]],
            "That step has the highest held-out loss.": steps[-1],
            "That row has no held-out loss. Skip such rows.": history[0]["step"],
            "The held-out loss may rise and then fall further: look at every row.": steps[1],
        }
        trial.compare("the step", trial.call(answer), steps[0], mistakes)
    return "best_step finds the lowest held-out loss, whether it comes first, last or between."
