"""One Operon run for each target of the rows in an .npz file, on one thread. Arguments: the file and the seed."""

import json
import sys
import time

import numpy as np
from pyoperon.sklearn import SymbolicRegressor

SECONDS = 5

rows, errors, seconds = np.load(sys.argv[1]), [], 0.0
for target, test_target in zip(rows["targets"].T, rows["test_targets"].T, strict=True):
    # Its defaults, with nonlinear functions and its own Levenberg-Marquardt fitting switched on.
    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,aq,exp,tanh,sin,constant,variable",
        optimizer_iterations=5,
        max_time=SECONDS,
        random_state=int(sys.argv[2]),
    )
    started = time.perf_counter()
    model.fit(rows["inputs"], target)
    seconds += time.perf_counter() - started
    errors.append(np.mean((model.predict(rows["test_inputs"]) - test_target) ** 2))
print(json.dumps({"seconds": seconds, "error": float(np.nan_to_num(np.mean(errors), nan=1e9, posinf=1e9))}))
