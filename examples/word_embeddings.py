"""Trains small word embeddings on the Python language reference, which comes with Python.

The model is skip-gram with negative sampling: a word's vector should point along those of the
words near it, and away from those of words drawn at random. `take` looks the vectors up, and
its gradient adds up the updates of a word that occurs many times in a batch.
"""

import re
from collections import Counter
from pydoc_data.topics import topics
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ufuncs as uf
from ufuncs import gradients

Table = NDArray[np.float32]
Ids = NDArray[np.intp]

WIDTH = 32
WINDOW = 3
NEGATIVES = 5
LEAST_COUNT = 5
BATCH = 2048
STEPS = 1000
LEARNING_RATE = 0.15

# Of a word's candidates, the first is its real neighbour.
SIGNS = np.array([1] + [-1] * NEGATIVES, np.float32)


def read_corpus() -> tuple[list[str], Ids]:
    """The vocabulary, and the text as positions in it. Paragraphs that recur count once."""
    paragraphs = dict.fromkeys(part for topic in topics.values() for part in topic.split("\n\n"))
    words = re.findall(r"[a-z]{2,}", " ".join(paragraphs).lower())
    vocabulary = [word for word, count in Counter(words).most_common() if count >= LEAST_COUNT]
    position = {word: i for i, word in enumerate(vocabulary)}
    return vocabulary, np.array([position[word] for word in words if word in position])


def draw_batch(text: Ids, size: int, generator: np.random.Generator) -> tuple[Ids, Ids]:
    """Words, and for each a neighbour followed by words from anywhere in the text."""
    places = generator.integers(len(text), size=(size, 1 + NEGATIVES))
    steps = generator.integers(1, WINDOW + 1, size) * generator.choice([-1, 1], size)
    return uf.take(text, places[:, 0] + steps, mode="wrap"), uf.take(text, places)


def loss(vectors: Table, contexts: Table, words: Ids, candidates: Ids) -> Any:
    """The mean loss of telling each word's neighbour from the random words."""
    scores = np.matvec(uf.take(contexts, candidates, axis=0), uf.take(vectors, words, axis=0))
    return -uf.log_sigmoid(scores * SIGNS).mean()


def nearest(word: str, vocabulary: list[str], vectors: Table) -> list[str]:
    unit: Any = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    order = np.argsort(-unit @ unit[vocabulary.index(word)])
    return [vocabulary[i] for i in order[1:6]]


def main() -> None:
    vocabulary, text = read_corpus()
    print(f"{len(text)} words of text, {len(vocabulary)} different ones")
    generator = np.random.default_rng(0)
    # Every tenth passage is kept out of the training.
    is_held_out = np.arange(len(text)) // 50 % 10 == 0
    train, held_out = text[~is_held_out], draw_batch(text[is_held_out], 4 * BATCH, generator)

    tables = 0.1 * generator.standard_normal((2, len(vocabulary), WIDTH), np.float32)
    vectors, contexts = tables
    squares = np.full_like(tables, 1e-7)  # Adagrad, so that rare words learn too
    loss_and_gradients = gradients.value_and_grad(loss, wrt=(0, 1))
    for step in range(STEPS + 1):
        value, slopes = loss_and_gradients(vectors, contexts, *draw_batch(train, BATCH, generator))
        if step % 200 == 0:
            unseen = loss(vectors, contexts, *held_out)
            print(f"step {step:4}  loss {value:.4f}  held-out {unseen:.4f}")
        squares += uf.square(slopes)
        tables -= LEARNING_RATE * uf.multiply(slopes, uf.rsqrt(squares))

    for word in ("integer", "exception", "list", "class", "left"):
        print(f"{word}: {', '.join(nearest(word, vocabulary, vectors))}")


if __name__ == "__main__":
    main()
