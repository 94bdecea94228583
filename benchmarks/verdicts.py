"""Fits the verdicts' score on model-labelled pairs of news, and measures it out of fold.

python -m benchmarks.verdicts [--write]
"""

import argparse
import json
import random
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.features import features_of
from indexer.matching.verdicts.judgement import Pair
from indexer.matching.verdicts.score import MODEL_FILE, Model, fitted_model
from indexer.results import SAFE_TO_DROP
from tests.shared_data import data_rows

FITTED_ON = ("news-pairs-2.jsonl.xz", "news-pairs-3.jsonl.xz")
FOLDS = 5
STRENGTH = 10  # of the ridge penalty, on standardised features
DOUBTFUL = 0.4  # the weight of a pair that one label lets go and the other does not
LABEL_WEIGHTS = (0.7, 0.3)  # of its first label and its second
PADDED, PADDED_WEIGHT = 150, 0.25
BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)


@dataclass
class Labelled:
    texts: list
    labels: tuple
    """The label, and then any other that is acceptable."""
    group: str
    weight: float = 1.0

    @property
    def allows_drop(self):
        return [label in SAFE_TO_DROP for label in self.labels]

    @cached_property
    def features(self):
        return features_of(self.pair().differences)

    def pair(self, model=None, order=1):
        return Pair(*self.texts[::order], Matcher().evidence.min_passage, model)


class Figures(NamedTuple):
    pairs: int
    acceptable: int
    to_keep: int
    """No label lets them go."""
    wrongly_droppable: int
    clear_copies: int
    found: int

    def __str__(self):
        shares = (
            ("acceptable verdict", self.acceptable, self.pairs),
            ("wrongly droppable", self.wrongly_droppable, self.to_keep),
            ("clear copies droppable", self.found, self.clear_copies),
        )
        return "; ".join(f"{name} {part} of {whole} ({part / whole:.1%})" for name, part, whole in shares)


def labelled(name):
    rows, matcher = data_rows(name), Matcher()
    documents = [
        Document(row[side]["text"], title=row[side].get("title") or "") for row in rows for side in "ab"
    ]
    texts = list(map(matcher.prepare, analyse(documents)))
    return [
        Labelled(
            texts[2 * n : 2 * n + 2],
            tuple(filter(None, (row["label"], row.get("also")))),
            f"{name} {row.get('group', n)}",
        )
        for n, row in enumerate(rows)
    ]


def padded(pairs):
    """Made-up pairs: the opening of an article, and the same with a few sentences of another story.

    News seldom has these, so without them the score would take any paragraph for a lead or a teaser.
    """
    chance, documents = random.Random(0), []
    chosen = chance.sample(pairs, PADDED)
    for pair in chosen:
        shared = _opening(pair, chance.randint(100, 400))
        for length in (chance.randint(60, 90), chance.choice((0, chance.randint(30, 90)))):
            own, place = _opening(chance.choice(pairs), length), chance.choice((0, len(shared) // 2, None))
            documents.append(Document(" ".join(shared[:place] + own + shared[len(shared[:place]) :])))
    texts = list(map(Matcher().prepare, analyse(documents)))
    return [
        Labelled(texts[2 * n : 2 * n + 2], ("partial",), pair.group, PADDED_WEIGHT)
        for n, pair in enumerate(chosen)
    ]


def _opening(pair, syllables):
    sentences = re.split(r"(?<=[.!?])\s+", pair.texts[0].analysis.document.text)
    starts = accumulate((len(sentence.split()) for sentence in sentences), initial=0)
    return [
        one for one, start in zip(sentences, starts, strict=False) if start + len(one.split()) / 2 < syllables
    ]


def fit(pairs):
    """A logistic regression in which no difference may speak for dropping, which keeps it safe off news."""
    table = np.array([list(pair.features.values()) for pair in pairs])
    means, spreads = table.mean(0), table.std(0)
    standard = (table - means) / spreads
    droppable = np.array(
        [np.average(pair.allows_drop, weights=LABEL_WEIGHTS[: len(pair.labels)]) for pair in pairs]
    )
    weights = np.array([DOUBTFUL if len(set(pair.allows_drop)) > 1 else pair.weight for pair in pairs])

    def loss_and_gradient(values):
        log_odds = values[0] + standard @ values[1:]
        errors = weights * (expit(log_odds) - droppable)
        loss = weights @ (np.logaddexp(0, log_odds) - droppable * log_odds)
        gradient = np.r_[errors.sum(), errors @ standard + STRENGTH * values[1:]]
        return loss + STRENGTH * values[1:] @ values[1:] / 2, gradient

    bounds = [(None, None), *[(None, 0)] * len(means)]
    values = minimize(loss_and_gradient, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    slopes = values[1:] / spreads
    named = {name: round(slope, 3) for name, slope in zip(pairs[0].features, slopes.tolist(), strict=True)}
    return Model(round(values[0] - slopes @ means, 3), {name: one for name, one in named.items() if one})


def out_of_fold(pairs, made_up):
    """Each pair's judgement, by a model that has seen nothing of its group."""
    judgements = [None] * len(pairs)
    for _, unseen in GroupKFold(FOLDS).split(pairs, groups=[pair.group for pair in pairs]):
        held_out = {pairs[n].group for n in unseen}
        model = fit([pair for pair in pairs + made_up if pair.group not in held_out])
        for n in unseen:
            judgements[n] = pairs[n].pair(model).judgement
    return judgements


def figures_of(pairs, judgements):
    judged = [(pair, one.verdict) for pair, one in zip(pairs, judgements, strict=True)]
    to_keep = [verdict in SAFE_TO_DROP for pair, verdict in judged if not any(pair.allows_drop)]
    copies = [verdict in SAFE_TO_DROP for pair, verdict in judged if all(pair.allows_drop)]
    acceptable = sum(_is_acceptable(verdict, pair.labels) for pair, verdict in judged)
    return Figures(len(pairs), acceptable, len(to_keep), sum(to_keep), len(copies), sum(copies))


def _is_acceptable(verdict, labels):
    return verdict in labels or ("near" if verdict in SAFE_TO_DROP else "distinct") in labels


def show_calibration(pairs, judgements):
    confidences = np.array([one.confidence for one in judgements])
    labels = np.array([(pair.allows_drop[0], any(pair.allows_drop)) for pair in pairs])
    print("confidence   pairs  mean  labelled near  near is acceptable")
    bins = {"0 (guard)": confidences == 0}
    for low, high in pairwise(BINS):
        bins[f"{low} to {min(high, 1)}"] = (confidences > low) & (confidences <= high)
    for name, chosen in bins.items():
        first, either = labels[chosen].mean(0)
        print(f"{name:12} {chosen.sum():5}  {confidences[chosen].mean():.2f}  {first:13.2f}  {either:18.2f}")


def show_trade(pairs, judgements):
    """What another least confidence would find, and lose."""
    scored = [(set(pair.allows_drop), one.confidence) for pair, one in zip(pairs, judgements, strict=True)]
    for least in (0.55, 0.6, 0.65, 0.7, 0.8, 0.9):
        dropped = [allowed for allowed, confidence in scored if confidence >= least]
        print(f"from {least}: {dropped.count({True})} clear copies, {dropped.count({False})} wrongly")


def sentence_auc():
    """How well the similarity tells paraphrases from other sentences."""
    rows, matcher = data_rows("sentence-pairs.jsonl.xz"), Matcher()
    sides = (
        map(matcher.prepare, analyse([Document(row[key]) for row in rows])) for key in ("text1", "text2")
    )
    similarities = [matcher.measures(a, b).fuzzy() for a, b in zip(*sides, strict=True)]
    return roc_auc_score([int(row["label"]) for row in rows], similarities)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="put the fitted model in the package")
    write = parser.parse_args().write

    pairs = [pair for name in FITTED_ON for pair in labelled(name)]
    made_up = padded(pairs)
    judgements = out_of_fold(pairs, made_up)
    print("news, out of fold:", figures_of(pairs, judgements))
    show_calibration(pairs, judgements)
    show_trade(pairs, judgements)

    model = fit(pairs + made_up)
    for name in ("news-pairs.jsonl", "short-pairs.jsonl.xz"):
        unseen = labelled(name)
        print(f"{name}, not fitted on:", figures_of(unseen, [one.pair(model).judgement for one in unseen]))
        pairs += unseen
    by_order = sum(
        one.pair(model).judgement.verdict != one.pair(model, -1).judgement.verdict for one in pairs
    )
    print(f"verdicts that change with the order: {by_order} of {len(pairs)}")
    print(f"similarity of sentence pairs: AUC {sentence_auc():.4f}")

    if write:
        MODEL_FILE.write_text(json.dumps(vars(model), indent=2) + "\n", "utf-8")
    elif model != fitted_model():
        print("The package's model is not this one. --write replaces it.")


if __name__ == "__main__":
    main()
