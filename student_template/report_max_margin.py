"""What ps3 1.3 asks you to report. Run `python check.py report max_margin`."""

import matplotlib.pyplot as plt
import numpy as np

from course_data import field, number, vector
from max_margin import direction, discriminant, margin, solution

w, w0 = field(solution(), "w"), field(solution(), "w0").item()
print("1.3a  direction", vector(direction()))
print("1.3b  margin", number(margin()))
print("1.3c  w", w, " w0", w0)

xs = np.linspace(-5, 3, 201)
plt.plot(xs, [number(discriminant(w.copy(), w0, float(x))) for x in xs], label="discriminant")
plt.axhline(0, color="black", linewidth=0.6)
plt.axvline(np.sqrt(2) / 2, color="grey", linestyle=":", label="midpoint of x1 and x2")
plt.plot([0, np.sqrt(2)], [-1, 1], "o", label="examples, at the height of their labels")
plt.xlabel("x")
plt.legend()
plt.savefig("max_margin.png")
print("saved max_margin.png")
