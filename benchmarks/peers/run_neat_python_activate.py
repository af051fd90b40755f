"""Time neat-python's `activate`. Standard input is JSON with a graph, an observation and the number of calls."""

import json
import sys
import time
import timeit

from neat.activations import relu_activation
from neat.aggregations import sum_aggregation
from neat.nn import FeedForwardNetwork

job = json.load(sys.stdin)
nodes = [(node, relu_activation, sum_aggregation, bias, 1.0, links) for node, bias, links in job["nodes"]]
network, observation = FeedForwardNetwork(job["inputs"], job["outputs"], nodes), job["observation"]
batches = timeit.repeat(lambda: network.activate(observation), timer=time.process_time, repeat=20, number=job["calls"])
print(json.dumps({"seconds": min(batches) / job["calls"], "outputs": network.activate(observation)}))
