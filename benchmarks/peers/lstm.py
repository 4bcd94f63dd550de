"""An LSTM in PyTorch that predicts a word's next symbol: 256 units, dropout, and stopped early.

Words are lists of codes from 1, and 0 is the boundary.
"""

import copy
import math

import numpy as np
import torch
from torch import nn

UNITS, EMBEDDING, DROPOUT, BATCH, RATE = 256, 64, 0.4, 64, 0.004


class Network(nn.Module):
    def __init__(self, symbols):
        super().__init__()
        self.embedding, self.dropout = nn.Embedding(symbols, EMBEDDING), nn.Dropout(DROPOUT)
        self.lstm, self.output = nn.LSTM(EMBEDDING, UNITS, batch_first=True), nn.Linear(UNITS, symbols)

    def forward(self, words):
        """The summed surprisal, in nats, of a batch of words of one length between their boundaries."""
        states, _ = self.lstm(self.dropout(self.embedding(words[:, :-1])))
        net_inputs = self.output(self.dropout(states)).flatten(0, 1)
        return nn.functional.cross_entropy(net_inputs, words[:, 1:].flatten(), reduction="sum")


def by_length(words):
    """Batches of one length need no padding, which is quickest."""
    lengths = sorted(set(map(len, words)))
    return [torch.tensor([[0, *word, 0] for word in words if len(word) == length]) for length in lengths]


def bits(network, words):
    network.eval()
    with torch.inference_mode():
        nats = sum(network(group).item() for group in by_length(words))
    return nats / math.log(2) / sum(len(word) + 1 for word in words)


def train(words, validation, symbols, seed=1):
    """Learn until the validation words have twice failed to gain, and return the best network."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    random, groups, network = np.random.default_rng(seed), by_length(words), Network(symbols)
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.1, fused=True)
    best, least, failures = None, math.inf, 0
    while failures < 2:
        network.train()
        batches = [batch for group in groups for batch in group[torch.randperm(len(group))].split(BATCH)]
        for number in random.permutation(len(batches)):
            optimizer.zero_grad()
            (network(batches[number]) / BATCH).backward()
            optimizer.step()
        optimizer.param_groups[0]["lr"] *= 0.7
        loss = bits(network, validation)
        failures += loss > least - 0.002
        if loss < least:
            best, least = copy.deepcopy(network), loss
    return best
