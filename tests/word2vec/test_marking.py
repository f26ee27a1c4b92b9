"""The markers accept right answers however they are written, and say what is wrong with others."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from word2vec.course import check, check_neighbours, mark
from word2vec.course.marking import EXERCISES

ANSWERS = (Path(__file__).parents[1] / "fixtures" / "course_answers.py").read_text("utf-8")
CLASSES = ["Scale", "MyCBOW", "MyRule", "MeanEmbedding"]
FUNCTIONS = [name for name in EXERCISES if name not in CLASSES]


@pytest.fixture
def edited(tmp_path):
    """The answer called `name`, from a student's file in which `old` has become `new`."""

    def answer(name, old="", new=""):
        assert old in ANSWERS
        path = tmp_path / "mine.py"
        path.write_text(ANSWERS.replace(old, new), "utf-8")
        names = {"__name__": "mine"}
        exec(compile(path.read_text("utf-8"), path, "exec"), names)
        return names[name]

    return answer


def named(name, result):
    def answer(*inputs, **settings):
        return result

    answer.__name__ = name
    return answer


def rule(forward, backward):
    """The edit that gives MyRule two other passes."""
    old = ANSWERS[ANSWERS.index("        self.gap = 1") :]
    new = (
        f"        self.s, self.c = s, c\n        return {forward}\n\n"
        "    def backward(self, dL):\n        s, c = self.s, self.c\n"
        f"        total = dL.sum(-1, keepdims=True)\n        return {backward}\n"
    )
    return old, new


SQUARES = "(s - 1) ** 2 + (c**2).sum(-1, keepdims=True)"
PAIR_LOOP = "line[max(0, i - window) : i] + line[i + 1 : i + window + 1]"
RANKING = "np.argsort(-cosines)[:n]"
DOTS = "(h[:, None] * u).sum(axis=2)"
DH = "(ds[:, :, None] * u).sum(axis=1)"
YES_NO = "np.logaddexp(0, s) - t * s"
ADD_ROWS = "np.add.at(dW, ids, dy)"
KEEP = "np.minimum(1, np.sqrt(r) + r)"
STEP = "W -= lr * g / np.sqrt(a)"
BEST = 'min(rows, key=lambda row: row["holdout"])["step"]'
MEANS = "weights @ x / np.where(totals > 0, totals, 1)"
LOG_Q = "s[ids] - np.log(len(candidates) * q[ids])"
THIN = "kept = [[word for word in line if rng.random() < keep[word]] for line in lines]"
SHUFFLE = "rng.permutation(make_pairs(kept, window))"
SUMS = "a_in, a_out = np.ones_like(W_in), np.ones_like(W_in)"
MEMBERS = "self.params = [W, G]\n        self.grads = [self.dW, self.dG]"
TOTAL = "total = self.W[i] + self.G[own].sum(axis=0)"
MEAN = "total / (1 + len(own))"
SHARE = "share = dy[place] / (1 + n)"
FROM_EMBEDDINGS = """
class MeanEmbedding:
    def __init__(self, W, G, ngram_ids):
        self.has = np.array([np.isin(range(len(G)), own) for own in ngram_ids])
        self.words, self.ngrams = nl.Embedding(W), nl.MatMul(G)
        self.params, self.grads = nl.collect(self.ngrams, self.words)

    def forward(self, ids):
        has = self.has[ids] * 1.0
        self.rows = 1 + has.sum(axis=-1, keepdims=True)
        return (self.words.forward(ids) + self.ngrams.forward(has)) / self.rows

    def backward(self, dy):
        self.words.backward(dy / self.rows)
        self.ngrams.backward(dy / self.rows)


class MyRule("""

OTHER_RIGHT_ANSWERS = [
    ("make_pairs", "return pairs", "return (list(pair) for pair in reversed(pairs))"),
    ("make_pairs", "return pairs", "return np.array(pairs)"),
    ("nearest", RANKING, "tuple(sorted(range(len(unit)), key=lambda j: -cosines[j])[:n])"),
    ("graph_gradients", "u**2 + math.log(a), du * b + 1 / a, du * a, du",
     "np.float32([u * u + np.log(a), (du * b * a + 1) / a, du * a, du])"),
    ("Scale", "self.grads[0][...] = (dy * self.x).sum(axis=0)",
     "np.einsum('nh,nh->h', dy, self.x, out=self.grads[0])"),
    ("dots", DOTS, "[[float(a @ b) for b in rows] for a, rows in zip(h, u)]"),
    ("dots_backward", DH, "np.einsum('nm,nmh->nh', ds, u).astype(np.float32)"),
    ("yes_no_loss", YES_NO, "np.maximum(s, 0) - t * s + np.log1p(np.exp(-abs(s)))"),
    ("table_gradient", ADD_ROWS, "for at in np.ndindex(ids.shape): dW[ids[at]] += dy[at]"),
    ("MyCBOW", "nl.collect(self.embedding, loss)", "nl.collect(loss, self.mean, self.embedding)"),
    ("draw_chances", "powers / powers.sum()", "[float(p / sum(powers)) for p in powers]"),
    ("gradients", "return loss, dW_in, dW_out", "return [loss, np.float32(dW_in), list(dW_out)]"),
    ("keep_chances", KEEP, "[min(1, math.sqrt(x) + x) for x in r]"),
    ("adagrad_step", STEP, "W[...] = W - lr * g / (a**0.5 + 1e-8); return W"),
    ("train_vectors", "0.3)", "0.1)"),
    ("train_vectors", "(len(centres), 5)", "(len(centres), 2)"),
    ("train_vectors", "default_rng(0)", "default_rng(7)"),
    ("train_vectors", "rng = np.random.default_rng(0)", "rng = np.random.RandomState(1)"),
    ("train_vectors", "4096", "500"),
    ("train_vectors", "len(pairs), 4096)", "len(pairs) - 4095, 4096)"),
    ("train_vectors", THIN,
     "kept = [np.array(x)[rng.random(len(x)) < keep[x]].tolist() for x in lines]"),
    ("train_vectors", SUMS, "a_in, a_out = np.ones((2, *W_in.shape))"),
    ("train_vectors", "np.zeros_like(W_in)", "rng.normal(0, 0.01, W_in.shape)"),
    ("train_vectors", "a_in, dW_in, 0.3)", "lr=0.3, g=dW_in, a=a_in)"),
    ("train_vectors", "    return W_in", "    return W_in.astype(np.float32)"),
    ("sampled_softmax", LOG_Q, "np.float32(s[ids] - np.log(q[ids]))"),
    ("path_lengths", "nodes.sort()", "nodes.sort(key=lambda node: (node[0], -len(node[1])))"),
    ("path_lengths", "nodes.sort()", "nodes.sort(key=lambda node: (node[0], len(node[1])))"),
    ("best_step", BEST, "np.int64(sorted((row['holdout'], row['step']) for row in rows)[0][1])"),
    ("context_means", MEANS, "np.nan_to_num(weights / totals) @ x"),
    ("MyRule", *rule(SQUARES, "[2 * (s - 1) * dL, 2 * c * total]")),
    ("MeanEmbedding", MEMBERS, "self.params, self.grads = [G, W], [self.dG, self.dW]"),
    ("MeanEmbedding", MEAN, "np.vstack([self.W[i], self.G[own]]).mean(axis=0, dtype=np.float32)"),
    ("MeanEmbedding", "class MyRule(", FROM_EMBEDDINGS),
]  # fmt: skip

# For each exercise: some text of the right answer, what it becomes, and words of the verdict.
WRONG_ANSWERS = {
    "make_pairs": [
        ("i + window + 1", "i + window", "equally far to the left and to the right"),
        ("    pairs = []\n", "    pairs = []; window += 1\n", "off by one"),
        ("    pairs = []\n", "    pairs = []; lines = [sum(lines, [])]\n", "end of its line"),
        ("line[i + 1 :", "line[i :", "not its own context"),
        ("return pairs", "return set(pairs)", "A word may come twice"),
        ("return pairs", "return [p for p in pairs if p[0] != p[1]]", "by its place, not its id"),
        ("return pairs", "return [pairs]", "one flat list"),
        (PAIR_LOOP, "[line[j] for j in (i - 1, i + 1) if j < len(line)]", "negative index"),
    ],
    "nearest": [
        ("unit @ unit[i]", "matrix @ matrix[i]", "order of the dot products"),
        ("unit @ unit[i]", "-((matrix - matrix[i]) ** 2).sum(1)", "order of the distances"),
        ("cosines[i] = -np.inf", "pass", "nearest to itself"),
        ("cosines[i] = -np.inf", "cosines[i] = 0", "some cosines are negative"),
        (RANKING, "np.argsort(cosines)[-n:]", "wrong order"),
        (RANKING, RANKING + " * 1.0", "must be integers"),
        ("unit = matrix /", "unit = matrix; unit /=", "altered its input matrix"),
    ],
    "graph_gradients": [
        (" + 1 / a", "", "through the log is missing"),
        ("du * b + 1 / a", "1 / a", "through the square is missing"),
        ("du * a, du", "du * b, du", "the other factor"),
        ("du = 2 * u", "du = u", "slope of a square"),
        ("math.log(a)", "math.log10(a)", "natural logarithm"),
    ],
    "Scale": [
        ("self.x).sum(axis=0)", "self.x)", "sum over them, which is axis 0"),
        ("self.x).sum(axis=0)", "self.x).sum(axis=1)", "sum over them, which is axis 0"),
        ("self.x).sum(axis=0)", "self.x).sum()", "Sum over the examples alone"),
        ("return dy * self.g", "pass", "returned no dx"),
        ("return dy * self.g", "return dy", "dy has come back unchanged"),
        ("return dy * self.g", "dy *= self.g; return dy", "altered its input dy"),
        ("self.grads[0][...] =", "self.grads[0] =", "put a new array in grads"),
        ("self.grads[0][...] =", "self.grads[0] +=", "grows from step to step"),
        ("self.grads[0][...] =", "self.dg =", "still zero"),
        ("self.x).sum(axis=0)", "self.x).mean(axis=0)", "summed, not averaged"),
        ("self.params = [g]", "self.params = [g.copy()]", "not a copy"),
        ("self.g = g", "self.g = g.copy()", "optimizer changed g in place"),
    ],
    "dots": [
        (DOTS, "(h * u).sum(axis=2)", "h[:, None, :] is (N, 1, H)"),
        (DOTS, "h[:, None] * u", "also sums them"),
        (DOTS, "(h[:, None] * u).sum(axis=0)", "over H, axis 2"),
        (DOTS, "(h[:, None] * u).sum(axis=3)", "over H, axis 2"),
        (DOTS, "(h[:, None] * u).sum()", "over H, axis 2"),
        (DOTS, "(h[:, None] * u).mean(axis=2)", "a sum, not a mean"),
        (DOTS, "(h[:, None] * u).sum(axis=1)", "should go over H"),
        (DOTS, "u @ h.T", "only its own u[n]"),
        (DOTS, DOTS + ".squeeze()", "shape (1, 2), not an array of shape (2,)"),
    ],
    "dots_backward": [
        (DH, "(ds * u).sum(axis=1)", "ds needs a last axis"),
        (DH, "ds[:, :, None] * u", "must be summed"),
        (DH, "(ds[:, :, None] * u).sum(axis=2)", "sums over M, axis 1"),
        ("ds[:, :, None] * h[:, None]", "ds[:, :, None] * h", "h a middle one"),
        ("return dh, du", "return dh, du.sum(axis=1)", "has no sum"),
        ("return dh, du", "return du, dh", "The order is (dh, du)"),
        ("return dh, du", "return None, du", "dh should be an array of shape (2, 4)"),
        ("return dh, du", "return du", "should return 2 things"),
        (DH, "u.sum(axis=1)", "ds is missing"),
        (DH, "(ds[:, :, None] * u).mean(axis=1)", "summed, not averaged"),
        ("ds[:, :, None] * h[:, None]", "ds[:, :, None] * u", "the other factor"),
    ],
    "yes_no_loss": [
        (YES_NO, "np.log(1 + np.exp(s)) - t * s", "np.logaddexp(0, s)"),
        ("1 / (1 + np.exp(-s))", "np.exp(s) / (1 + np.exp(s))", "inf / inf"),
        ("loss.sum(), p", "loss.mean(), p", "That is the mean"),
        ("p - t", "t - p", "sign is the wrong way round"),
        ("p - t", "(p - t) / s.size", "not divided"),
        (YES_NO, "t * np.logaddexp(0, -s)", "Only the yeses"),
        (YES_NO, "np.log(1 + np.exp(s)) - t * s", "the loss is not finite"),
        (YES_NO, "-np.log(1e-12 + 1 / (1 + np.exp(s - 2 * t * s)))", "clipping changes the loss"),
    ],
    "table_gradient": [
        (ADD_ROWS, "dW = " + ADD_ROWS, "in place, and returns None"),
        (ADD_ROWS, "return " + ADD_ROWS, "in place, and returns None"),
        (ADD_ROWS, "dW[ids] += dy", "kept only its last gradient"),
        (ADD_ROWS, "for i, row in zip(ids, dy): dW[i] += row", "twice along any of them"),
        ("dW = np.zeros_like(W)", "dW = W.copy()", "starts from zeros"),
        ("dW = np.zeros_like(W)", "dW = W", "altered its input W"),
    ],
    "MyCBOW": [
        ("nl.collect(self.embedding, loss)", "nl.collect(self.embedding)", "the loss's table"),
        ("nl.Embedding(W_in)", "nl.Embedding(W_in.copy())", "holds W_in itself"),
        ("self.loss.backward(dout)", "self.loss.backward()", "hand its dout on"),
        ("self.embedding.backward(self.mean.backward(dh))", "pass", "still zero"),
        ("self.mean.backward(dh)", "self.mean.backward(dh) * 3", "mean has a backward too"),
        ("self.loss.forward(h, target)", "self.loss.forward(h * 3, target)", "were summed"),
    ],
    "draw_chances": [
        ("counts**0.75", "counts * 0.75", "the power is missing"),
        ("powers / powers.sum()", "powers", "must sum to 1"),
        ("powers / powers.sum()", "powers / counts.sum()", "not of the counts"),
        ("powers / powers.sum()", "(counts / counts.sum()) ** 0.75", "after taking the power"),
    ],
    "gradients": [
        ("t[:, 0] = 1", "t[0] = 1", "The yeses are a column"),
        ("t[:, 0] = 1", "pass", "t is all zeros"),
        ("u = W_out[ids]", "u = W_in[ids]", "u was looked up in W_in"),
        ("h = W_in[centres]", "h = W_out[centres]", "h was looked up in W_out"),
        ("return loss, dW_in", "return loss / len(h), dW_in", "the mean over the pairs"),
        ("return loss, dW_in, dW_out", "return loss, dW_out, dW_in", "That is dW_out"),
        ("return loss, dW_in,", "return loss, dh,", "not yet of the table"),
        ("t[:, 0] = 1", "t[:, 1:] = 1", "changed places"),
        (ADD_ROWS, "dW[ids] += dy", "come more than once"),
        ("(W_out, ids, du)", "(W_out, contexts, du[:, 0])", "negatives' part is missing"),
    ],
    "keep_chances": [
        (KEEP, "np.sqrt(r) + r", "more than 1"),
        (KEEP, "np.minimum(1, np.sqrt(r))", "second term"),
        (KEEP, "1 - " + KEEP, "dropping a word"),
        ("(counts / counts.sum())", "counts", "not from its count"),
    ],
    "adagrad_step": [
        (STEP, "W = W - lr * g / np.sqrt(a)", "Work in place"),
        ("a += g**2", "a = a + g**2", "Work in place"),
        ("a += g**2", "a[...] = g**2", "a was overwritten"),
        (STEP, "W += lr * g / np.sqrt(a)", "uphill"),
        (STEP, "W -= lr * g / a", "square root is missing"),
        (STEP, "W -= lr * g / np.sqrt(a - g**2)", "the old a"),
    ],
    "train_vectors": [
        ("    return W_in", "            return W_in", "indented under which loop"),
        ("    return W_in", "    return W_in.T", "a row for each word"),
        ("    return W_in", "    return W_in / 0", "not finite"),
        ("    return W_in", "    return W_in * 0", "must start random"),
        ("    return W_in", "    return W_out", "returned W_out"),
        ("    return W_in", "    return rng.normal(size=W_in.shape)", "hardly moved"),
        ("    return W_in", "    return W_in + 100", "All the vectors point one way"),
        ("    return W_in", "    return W_in[::-1]", "the groups were not found"),
        ("rng.normal(0, 0.01,", "rng.normal(0, 0,", "both tables start at zero"),
        ("            adagrad_step(", "        adagrad_step(", "inside the loop over batches"),
        ("            adagrad_step(W_in", "            (W_in", "W_in changed after only 0"),
        ("make_pairs(kept,", "make_pairs(lines,", "Nothing was dropped"),
        ("kept = [[", "kept = lines = [[", "Subsample the original lines"),
        ("rng.random() < keep", "rng.random() > keep", "rng.random() < keep[i]"),
        (THIN, f"if _ == 0: {THIN}", "the very same pairs"),
        (SHUFFLE, "np.array(make_pairs(kept, window))", "in the text's order"),
        (SHUFFLE, "rng.permuted(make_pairs(kept, window), axis=0)", "never share a line"),
        (
            SHUFFLE,
            "np.array(make_pairs(kept, window)); import random; random.shuffle(pairs)",
            "some pairs were lost",
        ),
        (SHUFFLE, "rng.shuffle(make_pairs(kept, window))", "work in place"),
        ("make_pairs(kept, window)", "make_pairs(kept, 2)", "2 apart, not 3"),
        ("(len(centres), 5)", "(4096, 5)", "last batch is shorter"),
        ("start + 4096]", "]", "each of its pairs once"),
        ("4096", "10**6", "batches of 4,096"),
        (", p=draw_chances(counts)", "", "Without p="),
        ("p=draw_chances(counts)", "p=counts / counts.sum()", "of the negatives, not 32%"),
        ("(len(centres), 5)", "(len(centres), 0)", "no negatives"),
        (SUMS, "a_in = a_out = np.ones_like(W_in)", "the same array of Adagrad's sums"),
        ("W_out, a_out,", "W_out, a_in,", "the same array of Adagrad's sums"),
        (THIN, f"{SUMS}; {THIN}", "start again"),
        ("np.ones_like", "np.zeros_like", "sums start at 0"),
        (", 0.3)", " / len(centres), 0.3)", "divided by the number of pairs"),
        ("_, dW_in, dW_out =", "_, dW_out, dW_in =", "the other table's gradient"),
    ],
    "sampled_softmax": [
        (LOG_Q, "s[ids]", "log Q has not been taken"),
        (LOG_Q, LOG_Q.replace(" - ", " + "), "log Q was added"),
        (LOG_Q, LOG_Q + "; z[0] = s[target]", "target's score loses its log Q too"),
        ("candidates[candidates != target]", "candidates", "accidental hit is left out"),
        ("np.add.at(ds, ids, p)", "ds[ids] += p", "drawn twice counts twice"),
        ("ds[target] -= 1", "pass", "These are the probabilities"),
    ],
    "path_lengths": [
        ("[0] * len(counts)", "[1] * len(counts)", "off by one"),
        ("for word in left + right", "for word in left", "under both of the joined nodes"),
        ("return lengths", "return sorted(lengths)", "not their order"),
        ("nodes.sort()", "pass", "the text takes 32 turns, and the best tree takes 26"),
        ("(first + second,", "(second,", "weighs as much as both"),
    ],
    "best_step": [
        (BEST, BEST.replace("holdout", "loss"), 'by "holdout", not by "loss"'),
        (BEST, "min(history, key=lambda row: row['loss'])['step']", "lowest training loss"),
        (BEST, BEST.replace("min", "max"), "highest held-out loss"),
        (BEST, "min(row['holdout'] for row in rows)", "the loss itself"),
        (BEST, "min(history, key=lambda row: row.get('holdout', 0))['step']", "Skip such rows"),
        (' if "holdout" in row', "", "raised KeyError: 'holdout'"),
    ],
    "context_means": [
        (MEANS, "weights @ x", "weighted sums"),
        (MEANS, "weights @ x / len(x)", "not by the number of vectors"),
        (MEANS, "weights @ x / totals", "0 / 0 is nan"),
        (MEANS, "weights @ x / np.maximum(totals, 1)", "less than 1"),
    ],
    "MyRule": [
        (*rule(SQUARES, "(s - 1) * dL, 2 * c * total"), "of ds is 0.5 times"),
        (*rule(SQUARES, "2 * (s - 1) * dL, -2 * c * total"), "of dc is -1 times"),
        (*rule(SQUARES.replace("sum", "mean"), "2 * (s - 1) * dL, 2 * c * total"), "dc is 4 times"),
        (*rule(SQUARES, "2 * (s - 1), 2 * c * total"), "by its own dL"),
        (*rule(SQUARES, "None"), "MyRule.backward is not written yet"),
        (*rule(SQUARES, "2 * (s - 1) * dL, None"), "dc should be an array"),
        (*rule(SQUARES, "2 * (s - 1), 2 * c * total"), "ds is wrong"),
        (*rule(SQUARES, "2 * (s - 1) * dL, 2 * c * dL[..., :1]"), "dc is wrong"),
        (*rule(f"({SQUARES}).mean()", "s, c"), "take no mean"),
        (*rule(SQUARES, "2 * (s - 1) * dL, 2 * c * dL.sum(1, keepdims=True)"), "from the end"),
        (*rule(SQUARES, "2 * (s - 1) * dL, c * total * np.sqrt(4)"), "dc should be float32"),
        (*rule("s**2 + (c**2).sum(-1)[..., None]", "2 * s * dL, 2 * c * total"), "never move"),
        (*rule("s + c.sum(-1)[..., None]", "dL, total + 0 * c"), "It should fall"),
        (
            *rule(
                "np.log(1 + np.exp(-s)) + c.sum(-1)[..., None]",
                "-dL / (1 + np.exp(s)), total + 0 * c",
            ),
            "overflows above 88",
        ),
        (*rule("-s", "-dL, 0 * c"), "It should rise"),
        (*rule("np.exp(-3 * s)", "-3 * np.exp(-3 * s) * dL, 0 * c"), "not finite"),
        ("MyRule(nl.Weightless)", "MyRule", "no params and grads"),
        ("MyRule(nl.Weightless):", "MyRule(nl.SampledSoftmax): pass\nclass X:", "SampledSoftmax"),
        (
            "MyRule(nl.Weightless):",
            "MyRule(nl.NegativeSampling): pass\nclass X:",
            "NegativeSampling",
        ),
    ],
    "MeanEmbedding": [
        (MEAN, "total", "That is the sum of the rows"),
        (MEAN, "total / len(own)", "own row counts too"),
        (MEAN, "self.W[i] + (total - self.W[i]) / np.sqrt(len(own))", "the lesson's layer"),
        (MEAN, "self.W[i] + (total - self.W[i]) / (1 + len(own))", "divided by 1 + n as well"),
        (MEAN, "self.W[i]", "n-grams' rows are missing"),
        (TOTAL, "total = self.G[own].sum(axis=0)", "W[i], is missing"),
        (TOTAL, "total = self.W[i]; total += self.G[own].sum(axis=0)", "W[i], is not a copy"),
        ("self.W, self.G = W, G", "self.W, self.G = W, np.ones((5, 2))", "lesson's variables"),
        ("self.G[own]", "self.G[np.array(own)]", "Word 3 has no n-grams"),
        ("np.ndenumerate(", "enumerate(", "any number of axes"),
        ("self.dW[i] +=", "self.dW[i] =", "write += and not ="),
        ("self.ngram_ids[i]] +=", "self.ngram_ids[i]] =", "write += and not ="),
        (SHARE, "share = dy[place]", "must divide dy too"),
        ("self.dW[i] += share", "self.dW[i] += dy[place]", "must divide dy too"),
        (SHARE, "share = dy[place] / n", "This is dy / n"),
        (SHARE, "share = dy[place] / np.sqrt(n)", "This is dy / √n"),
        (SHARE, "share = dy[place] / (1 + self.n)", "an n of its own"),
        (SHARE, "share = dy[place]; share /= 1 + n", "altered its input dy"),
        ("self.dW[...] = 0", "pass", "first set it to zero"),
        ("self.dG[...] = 0", "pass", "first set it to zero"),
        ("self.dG[...] = 0", "self.dG = np.zeros_like(self.G)", "the very array"),
        ("self.dG[...] = 0", "self.dG = self.grads[1] = 0 * self.G", "put a new array in grads"),
        ("self.dG[self.ngram_ids[i]] += share", "pass", "It is still zero"),
        (MEMBERS, "self.params, self.grads = [W], [self.dW]", "a list that holds G"),
        ("self.params = [W, G]", "self.params = [W.copy(), G]", "a list that holds W"),
        ("[self.dW, self.dG]", "[self.dG, self.dW]", "in the order of params"),
        ("[self.dW, self.dG]", "[self.dW]", "one gradient for each"),
        ("self.W, self.G = W, G", "self.W, self.G = W, G.copy()", "changed W and G in place"),
    ],
}


@pytest.mark.parametrize("name", EXERCISES)
def test_a_right_answer_passes(edited, name):
    verdict = mark(edited(name))
    assert verdict.right, verdict.message
    assert verdict.message.startswith("Right: ")
    assert verdict.message.endswith("lesson 10 needs it.") == EXERCISES[name].needed_later


@pytest.mark.parametrize(("name", "old", "new"), OTHER_RIGHT_ANSWERS)
def test_an_answer_written_another_way_passes(edited, name, old, new):
    verdict = mark(edited(name, old, new))
    assert verdict.right, verdict.message


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [(name, *edit) for name in EXERCISES for edit in WRONG_ANSWERS[name]],
)
def test_a_wrong_answer_is_told_what_is_wrong(edited, name, old, new, words):
    verdict = mark(edited(name, old, new))
    assert not verdict.right
    assert verdict.message.startswith("Not yet: ")
    assert words in verdict.message


@pytest.mark.parametrize(
    ("name", "unchecked"),
    [("make_pairs", "the rate"), ("gradients", "the subsampling"), ("adagrad_step", "Adagrad's")],
)
def test_a_right_loop_is_told_what_was_not_checked(edited, name, unchecked):
    verdict = mark(edited("train_vectors", f"{name}(", f"my_{name}("))
    assert verdict.right, verdict.message
    assert f"\nNot checked: {unchecked}" in verdict.message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("np.ones_like", "np.zeros_like", "0 / 0"),
        (", 0.3)", " / 4096, 0.3)", "Means are too small"),
    ],
)
def test_a_loop_that_cannot_be_watched_still_gets_a_hint(edited, old, new, words):
    answer = edited("train_vectors", old, new)
    answer.__globals__["gradients"] = partial(answer.__globals__["gradients"])
    assert words in mark(answer).message


@pytest.mark.parametrize("edit", [("", ""), ("a_in, dW_in, 0.3)", "a_in, dW_in)")])
def test_watching_a_loop_leaves_the_students_functions_as_they_were(edited, edit):
    answer = edited("train_vectors", *edit)
    before = dict(answer.__globals__)
    mark(answer)
    assert answer.__globals__ == before


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_stub_is_not_written_yet(name):
    verdict = mark(named(name, None))
    assert not verdict.right
    assert "not written yet" in verdict.message


@pytest.mark.parametrize("name", CLASSES)
def test_a_stub_of_a_class_is_not_written_yet(name):
    stub = type(name, (), dict.fromkeys(["__init__", "forward", "backward"], lambda *inputs: None))
    message = f"Not yet: {name}.forward is not written yet, or lacks a `return`: it gave None."
    assert mark(stub) == (False, message)


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize(
    "result", [[], 0, "text", {}, np.nan, (None, None), [[1], [2, 3]], np.eye(2)]
)
def test_nonsense_gets_a_verdict_and_no_traceback(name, result):
    verdict = mark(named(name, result))
    assert not verdict.right
    assert verdict.message.startswith("Not yet: ")


def test_check_prints_the_input_and_both_results(edited, capsys):
    assert check(edited("draw_chances", "powers / powers.sum()", "powers")) is None
    assert capsys.readouterr().out == (
        "Not yet: the result is wrong.\n"
        "  given    counts = [81, 16, 1]\n"
        "  got      [27, 8, 1]\n"
        "  expected [0.75, 0.222222, 0.0277778]\n"
        "  hint     The power is right, but the chances must sum to 1.\n"
    )


def test_an_exception_is_shown_with_the_students_line_and_the_shapes(edited):
    number = ANSWERS.splitlines().index(f"    return {DOTS}") + 1
    first, *rest = mark(edited("dots", DOTS, "np.stack([h, u])")).message.splitlines()
    assert first.startswith("Not yet: dots raised ValueError: ")
    assert rest == [
        f"  at       line {number}, in dots: return np.stack([h, u])",
        "  given    h of shape (2, 4), u of shape (2, 3, 4)",
    ]


def test_an_unknown_name_gets_the_list_of_names():
    names = ", ".join(EXERCISES)
    message = f"Not yet: no exercise is called pairs. The names are {names}."
    assert mark(named("pairs", [])) == (False, message)
    assert "without calling it" in mark([(1, 2)]).message


WORDS = ["row", "a", "b", "c", "d", "e", "column"]


def at_angles(*angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize(
    ("W_in", "start"),
    [
        (
            at_angles(0, 0.1, 0.3, 0.4, 0.5, 0.6, 0.2),
            'Right: the nearest words to "row" are a, column, b, c, d.',
        ),
        (
            at_angles(0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6),
            'Not yet: the nearest words to "row" are a, b, c, d, e. "column" is not among them.',
        ),
        (None, "Not yet: W_in is None, so train_vectors is not written yet"),
        ([], "Not yet: W_in should be one table, with a row for each of the 7 words."),
        (np.full((7, 2), np.nan), "Not yet: W_in holds nan or inf"),
        (np.zeros((7, 2)), 'Not yet: the vector of "row" is all zeros.'),
    ],
)
def test_check_neighbours(capsys, W_in, start):
    check_neighbours(W_in, WORDS)
    assert capsys.readouterr().out.startswith(start)


def test_the_markers_do_not_import_matplotlib():
    code = "import sys, word2vec.course; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
