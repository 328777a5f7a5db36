"""Makes the object that its input first describes, and then calls that object's methods on request."""

import os
import pickle
import sys

# What a runtime or a kernel prints must not get among the answers.
requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)

make, arguments, cores = pickle.load(requests)
os.sched_setaffinity(0, cores)
runtime = make(*arguments)
while True:
    try:
        method, arguments = pickle.load(requests)
    except EOFError:
        break
    pickle.dump(getattr(runtime, method)(*arguments), answers)
    answers.flush()
