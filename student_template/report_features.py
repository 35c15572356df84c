"""The data sets of hw2 2.1 after your transformations. Run `python check.py report features`."""

from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from course_data import number, vector
from features import disc_to_1d, line_to_1d, line_to_2d, rings_kernel, rings_to_2d

_, panels = plt.subplots(1, 4, figsize=(16, 3.8), layout="constrained")
transforms: dict[str, Callable] = {
    "line_to_1d": line_to_1d,
    "line_to_2d": line_to_2d,
    "disc_to_1d": disc_to_1d,
    "rings_to_2d": rings_to_2d,
}
for (name, transform), panel in zip(transforms.items(), panels, strict=True):
    path = Path(__file__).with_name("data") / f"features_{name.partition('_')[0]}.csv"
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    X, y = table[:, :-1], table[:, -1]
    features = np.array([vector(transform(x.item() if x.size == 1 else x)) for x in X])
    is_single = features.shape[1] == 1
    panel.scatter(features[:, 0], y if is_single else features[:, 1], c=y, cmap="coolwarm", s=12)
    panel.set(title=name, xlabel="feature 1", ylabel="label" if is_single else "feature 2")
plt.savefig("features.png")
print("saved features.png")

x, z = np.array([0.5, 0.5]), np.array([-2.0, 1.5])
print(f"At x = {x} and z = {z}, your kernel is {number(rings_kernel(x.copy(), z.copy()))}")
print(f"and your features are {vector(rings_to_2d(x))} and {vector(rings_to_2d(z))}.")
