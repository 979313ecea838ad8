import numpy as np

from pbntools.bridge.auction import judge
from pbntools.bridge.calls import CALLS
from pbntools.models.features import AuctionStates


def test_the_calls_open_to_the_model_are_just_the_legal_ones():
    rng = np.random.default_rng(1)
    states = AuctionStates.start(np.zeros((200, 2), dtype=bool), np.array(0))
    so_far = np.zeros((200, 0), dtype=np.int8)
    while len(so_far):
        count, legal = len(so_far), states.legal
        every_call = np.tile(np.arange(len(CALLS), dtype=np.int8), count)
        verdict = judge(np.column_stack([so_far.repeat(len(CALLS), axis=0), every_call]))
        assert (legal == (verdict.fault < 0).reshape(count, -1)).all()
        ends = (verdict.end > 0).reshape(count, -1)

        liking = np.array([1.6, 2, 2, *np.linspace(1, 0.6, 35)])
        calls = (rng.random(legal.shape) * legal * liking).argmax(axis=1).astype(np.int8)
        states.call(calls)
        assert (states.finished == ends[np.arange(count), calls]).all()
        going = np.flatnonzero(~states.finished)
        states, so_far = states.only(going), np.column_stack([so_far, calls])[going]
    assert so_far.shape[1] > 15
