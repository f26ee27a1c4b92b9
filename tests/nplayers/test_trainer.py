import copy
import pickle
import signal
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
from nplayers.checkpoint import Checkpoint, SaveCheckpoints, save_checkpoint
from nplayers.tools.files import replacing
from word2vec import CBOW


class Regression:
    """A student's own model: no base class, and none of our layers."""

    def __init__(self):
        self.params, self.grads, self.seen = [np.zeros(3)], [np.zeros(3)], []
        self.view = self.params[0][:]

    def forward(self, x, t):
        self.seen += t.tolist()
        self.x, self.error = x, x @ self.view - t
        return float(np.mean(self.error**2))

    def backward(self, dout=1):
        self.grads[0][...] = dout * 2 * self.error @ self.x / len(self.x)


@pytest.fixture
def data(rng):
    x = rng.normal(size=(23, 3))
    return x, x @ [1, -2, 3]


def make(optimizer=None, **options):
    return nl.Trainer(
        Regression(), optimizer or nl.SGD(0.1), rng=np.random.default_rng(0), **options
    )


def test_a_students_model_trains_and_plots(data):
    trainer = make()
    trainer.fit(*data, 40, 5)
    assert_allclose(trainer.model.params[0], [1, -2, 3], atol=1e-4)
    assert trainer.loss_list[-1] < 1e-6 < trainer.loss_list[0]
    assert trainer.plot((0, 2)).axes[0].get_ylim() == (0, 2)


def test_a_students_optimizer_and_clipping(data):
    class Plain:
        lr = 1

        def update(self, params, grads):
            params[0] -= grads[0]

    trainer = make(Plain())
    trainer.fit(*data, 1, 23, max_grad=0.5)
    assert_allclose(np.linalg.norm(trainer.model.params[0]), 0.5)


@pytest.mark.parametrize("batch_size", [5, 100])
def test_every_example_is_trained_once_an_epoch(data, batch_size):
    trainer = make(nl.SGD(0))
    trainer.fit(*data, 1, batch_size)
    assert sorted(trainer.model.seen) == sorted(data[1])
    assert_allclose(trainer.history[-1]["running"], np.mean(data[1] ** 2))


def test_the_mean_does_not_freeze_after_a_billion_examples():
    def batch(t, weight):
        return nl.Batch((np.zeros((1, 3)), np.float32([t])), np.float32([weight]))

    trainer = make()
    trainer.fit_stream([batch(1, 1e9)] + [batch(3, 8)] * 1000)
    assert trainer.history[-1]["running"] == pytest.approx((1e9 + 72e3) / (1e9 + 8e3), rel=1e-12)


def test_a_spent_generator_is_refused(data):
    with pytest.raises(nl.InputError, match="epoch 2 has no examples"):
        make().fit_stream(iter([data]), 2)


@pytest.mark.parametrize("summed", [False, True])
@pytest.mark.parametrize("workers", [2, 3, 16])
def test_replicas_take_the_same_steps_as_one_model(data, workers, summed):
    alone, together = (make(nl.Adagrad(0.5), summed=summed, workers=n) for n in (1, workers))
    for trainer in (alone, together):
        trainer.fit(*data, 3, 10)
    assert_allclose(together.model.params[0], alone.model.params[0])
    assert_allclose(together.loss_list, alone.loss_list)


def test_an_error_in_a_helper_ends_the_run(data):
    class Faulty(Regression):
        def forward(self, x, t):
            if threading.current_thread() is not threading.main_thread():
                raise ZeroDivisionError
            return super().forward(x, t)

    threads, handler = threading.active_count(), signal.getsignal(signal.SIGINT)
    with pytest.raises(ZeroDivisionError):
        nl.Trainer(Faulty(), nl.SGD(), workers=3).fit(*data)
    assert (threading.active_count(), signal.getsignal(signal.SIGINT)) == (threads, handler)


def test_replicas_refuse_weights_that_overlap(data):
    trainer = make(workers=2)
    trainer.model.params.append(trainer.model.view)
    with pytest.raises(nl.InputError, match="overlap"):
        trainer.fit(*data)


def test_training_off_the_main_thread(data):
    trainer = make(workers=2)
    thread = threading.Thread(target=trainer.fit, args=data)
    thread.start(), thread.join()
    assert trainer.position.epoch == 10


@pytest.mark.parametrize("workers", [1, 2])
def test_divergence_names_step_and_rate_and_keeps_the_checkpoint(data, workers):
    trainer = make(nl.SGD(1e30), workers=workers, callbacks=[SaveCheckpoints("c.npz", {}, 0)])
    with pytest.raises(nl.DivergedError, match=r"step \d+, with learning rate 1e\+30"):
        trainer.fit(*data, 50, 5)
    assert np.isfinite(Checkpoint("c.npz").array("param_0")).all()


@pytest.mark.parametrize("stop", [1, 4, 5, 7, 15])
def test_ctrl_c_then_resume_equals_an_unbroken_run(data, stop):
    class Press(nl.Callback):
        def on_step(self, trainer):
            if trainer.position.step == stop:
                signal.raise_signal(signal.SIGINT)

    whole, resumed = make(nl.Adam(0.1)), nl.Trainer(Regression(), nl.Adam())
    whole.fit(*data, 3, 5, eval_interval=2)
    with pytest.raises(KeyboardInterrupt):
        callbacks = [Press(), SaveCheckpoints("c.npz", {})]
        make(nl.Adam(0.1), callbacks=callbacks).fit(*data, 3, 5, eval_interval=2)
    Checkpoint("c.npz").restore(resumed)
    assert resumed.position.step == stop
    resumed.fit(*data, 3 - resumed.position.epoch, 5, eval_interval=2)
    assert_array_equal(resumed.model.params[0], whole.model.params[0])
    assert resumed.loss_list == whole.loss_list


def test_an_interrupted_epoch_begins_again_with_other_batches(data):
    class Stop(nl.Callback):
        def on_step(self, trainer):
            if trainer.position.step == 9:
                raise KeyboardInterrupt

    trainer = make(callbacks=[Stop()])
    with pytest.raises(KeyboardInterrupt):
        trainer.fit(*data, 1, 1)
    trainer.fit(*data, 1, 10, eval_interval=None)
    assert trainer.position.step == 9 + 3


def test_a_damaged_checkpoint_gives_our_error_or_the_right_weights(data, rng, tmp_path):
    trainer = make(nl.Adam())
    trainer.fit(*data, 1)
    save_checkpoint("c.npz", trainer)
    with np.load("c.npz", allow_pickle=False) as plain:
        assert_array_equal(plain["param_0"], trainer.model.params[0])
    good, refused = (tmp_path / "c.npz").read_bytes(), 0
    for at in rng.integers(len(good), size=300):
        (tmp_path / "c.npz").write_bytes(good[:at] + rng.bytes(1) + good[at + 1 :] * bool(at % 5))
        try:
            Checkpoint("c.npz").restore(fresh := make(nl.Adam()))
            assert_array_equal(fresh.model.params[0], trainer.model.params[0])
        except nl.InputError:
            refused += 1
    assert refused > 150


def test_a_full_disk_keeps_the_old_file(tmp_path):
    (tmp_path / "kept").write_text("old")
    with pytest.raises(OSError, match="No space.*kept"), replacing("kept") as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "old")]


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])
def test_a_copy_of_a_trainer_goes_on_alike(duplicate, rng):
    W_in, W_out = rng.normal(size=(2, 6, 3))
    optimizer = nl.Adagrad(0.5)
    optimizer.scale_rate(W_out, 0.1)
    trainer = nl.Trainer(CBOW(W_in, nl.FullSoftmaxWithLoss(W_out)), optimizer, workers=2)
    data = rng.integers(6, size=(20, 2)), rng.integers(6, size=20)
    trainer.fit(*data, 2, 5)
    twin = duplicate(trainer)
    for each in (trainer, twin):
        each.fit(*data, 2, 5)
    assert_array_equal(twin.model.params, trainer.model.params)


def test_a_diverged_error_can_travel_between_processes():
    error = through_pickle(nl.DivergedError(7, 0.5, "it blew up"))
    assert type(error) is nl.DivergedError
    assert str(error).startswith("it blew up at step 7, with learning rate 0.5: use a smaller")


class Momentum:
    """An optimizer as the book writes them: no base class, and state made in the first step."""

    def __init__(self):
        self.lr, self.velocities, self.count = 0.05, None, {"steps": 0}

    def update(self, params, grads):
        self.velocities = self.velocities or [np.zeros_like(param) for param in params]
        self.count["steps"] += 1
        for param, grad, velocity in zip(params, grads, self.velocities, strict=True):
            velocity += grad - 0.1 * velocity
            param -= self.lr * velocity / self.count["steps"]


class MomentumSubclass(Momentum, nl.Optimizer):
    pass


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("kind", [Momentum, MomentumSubclass])
def test_an_optimizer_with_its_own_update_resumes_exactly(data, kind, workers):
    whole, first, second = (make(kind(), workers=workers) for _ in range(3))
    whole.fit(*data, 4, 5)
    first.fit(*data, 2, 5)
    save_checkpoint("c.npz", first)
    Checkpoint("c.npz").restore(second)
    second.fit(*data, 2, 5)
    assert second.optimizer.count == {"steps": 20}
    assert_array_equal(second.model.params[0], whole.model.params[0])


def test_state_that_no_checkpoint_can_hold_is_refused_after_one_step(data):
    class ById(Momentum):
        def update(self, params, grads):
            self.seen = {id(params[0]): 1}

    trainer = make(ById(), callbacks=[SaveCheckpoints("c.npz", {})])
    with pytest.raises(nl.InputError, match="cannot hold ById.seen"):
        trainer.fit(*data)
    assert trainer.position.step == 1
