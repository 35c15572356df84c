"""Your answer to hw2 1.2. Run `python check.py report boundaries`."""

from boundaries import matching

print("The plot of each scenario:", matching())
