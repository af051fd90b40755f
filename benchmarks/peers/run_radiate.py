"""One Radiate run on the rows in an .npz file. Arguments: the file, the seed and the generations."""

import json
import statistics
import sys
import time

import numpy as np
import radiate as rd

rows, seed, generations = np.load(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
inputs, targets = rows["inputs"], rows["targets"]
rd.random.seed(seed)
engine = (
    rd.Engine.graph(
        shape=(inputs.shape[1], targets.shape[1]),
        vertex=[rd.Op.sigmoid(), rd.Op.relu(), rd.Op.linear()],
        edge=rd.Op.weight(),
        output=rd.Op.linear(),
        dtype=rd.Float32,
    )
    .regression(inputs, targets, loss=rd.MSE)
    .size(100)
    # The rates of Radiate's own regression example.
    .alter(rd.Cross.graph(0.05, 0.5), rd.Mutate.op(0.07, 0.05), rd.Mutate.graph(0.1, 0.1, False))
    .limit(rd.Limit.generations(generations))
)
started = time.process_time()
result = engine.run()
seconds = time.process_time() - started
best = result.value()
nodes = json.loads(best.to_json())["inner"]["Float32"]["inner"]["nodes"]
print(
    json.dumps(
        {
            "speed": generations / seconds,
            "error": statistics.fmean(((np.array(best.eval(inputs)) - targets) ** 2).ravel()),
            "hidden_nodes": sum(node["node_type"] == "Vertex" for node in nodes),
            # A weight is a node of its own in Radiate, in the middle of one connection.
            "connections": sum(len(node["incoming"]["inner"]) for node in nodes if node["node_type"] != "Edge"),
        }
    )
)
