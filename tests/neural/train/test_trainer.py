import pytest
import torch
from msgspec.structs import replace

import disfl
from disfl.neural.train import trainer as trainer_module
from disfl.neural.train.dropout import use_bulk_dropout
from disfl.neural.train.loss import Objective
from disfl.neural.train.presets import Preset
from disfl.neural.train.schedule import Schedule


def test_the_margin_loss_alone_learns_the_trees(new_trainer, tmp_path):
    learner = new_trainer(tmp_path, "std", 150, margin_loss=True, head_learning_rate=0.01)
    learner.run()
    (analysis,) = learner.detector(learner.best).detect(["the dog fed the cat ."], trees=True)
    assert (
        analysis.tree
        == "(TOP (S (NP (DT the) (NN dog)) (VP (VBD fed) (NP (DT the) (NN cat))) (. .)))"
    )


def test_no_gold_tree_outscores_the_charts_best(new_trainer, tmp_path):
    learner = new_trainer(tmp_path, "aug", 1)
    torch.nn.init.constant_(learner.network.spans.output.bias, 50)  # every extra span would pay
    margin = Objective(learner.network, replace(learner.preset, tag_weight=0))
    assert all(margin(learner.maker.make([one])) >= 0 for one in learner.curriculum.epoch(0))


def test_bulk_dropout_drops_its_share_afresh_and_only_in_training():
    network, states = torch.nn.Sequential(torch.nn.Dropout(0.1)), torch.ones(301, 333)
    use_bulk_dropout(network)
    dropped = network(states)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.1, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    assert not torch.equal(dropped, network(states))
    assert torch.equal(network.eval()(states), states)


@pytest.mark.parametrize("preset", ["joint", "fast"])
def test_a_resumed_run_equals_an_unbroken_one(new_trainer, tmp_path, monkeypatch, preset):
    unbroken = new_trainer(tmp_path / "a", preset, 12)
    unbroken.run()
    save = trainer_module.save_checkpoint

    def save_and_interrupt(path, position, *state):
        save(path, position, *state)
        if position.schedule.step == 7:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer_module, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(trainer_module, "save_checkpoint", save_and_interrupt)
        new_trainer(tmp_path / "b", preset, 12).run()
    resumed = new_trainer(tmp_path / "b", preset, 12)
    assert resumed.schedule.step == 7
    resumed.run()
    assert all(map(torch.equal, resumed.best.parameters(), unbroken.best.parameters(), strict=True))
    with pytest.raises(disfl.DisflError, match="other settings"):
        new_trainer(tmp_path / "b", preset, 13)


def test_a_run_goes_on_until_dev_stops_rising():
    schedule = Schedule.plan(Preset(warmup_steps=1, patience=1, most_halvings=2), 10, None)
    seen = []
    for score in (80, 85, 84, 86, 86.01, 85, 85):
        assert not schedule.is_over
        seen.append((schedule.record(score), schedule.rate_scale))
    assert schedule.is_over
    assert seen[:5] == [(True, 1), (True, 1), (False, 0.5), (True, 0.5), (True, 0.25)]


def test_the_papers_added_layers_train(new_trainer, tmp_path):
    learner = new_trainer(tmp_path, "paper", 2, added_layers=1, added_width=32)
    before = [weights.clone() for weights in learner.network.added.parameters()]
    learner.run()
    assert not any(map(torch.equal, before, learner.best.added.parameters(), strict=True))
