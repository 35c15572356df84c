"""Your answers to hw2 1.1. Run `python check.py report slack`."""

from slack import large_slack, small_slack, zero_slack

print("1. xi = 0:     ", zero_slack())
print("2. 0 < xi <= 1:", small_slack())
print("3. xi > 1:     ", large_slack())
