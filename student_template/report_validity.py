"""Your evidence for hw2 2.2. Run `python check.py report validity`."""

import numpy as np

from course_data import vector
from validity import first_kernel, second_kernel

for question, offset, degree in ((first_kernel, 1, 2), (second_kernel, -1, 3)):
    evidence = question()
    x = np.array([-2.0, 0.5, 3.0]) if callable(evidence) else vector(evidence)
    gram = (np.outer(x, x) + offset) ** degree
    print(f"(x z {offset:+})^{degree} at the points {x}:\n{gram}")
    if callable(evidence):
        features = np.array([vector(evidence(point)) for point in x.tolist()])
        print(f"You say it is valid. Your inner products:\n{features @ features.T}\n")
    else:
        print(f"You say it is not valid. The eigenvalues: {np.linalg.eigvalsh(gram)}\n")
