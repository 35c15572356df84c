"""Clarabel on the hinge-loss primal; the dual's bias is the equality's multiplier."""

from collections import namedtuple

import cvxpy as cp
import numpy as np

Primal = namedtuple("Primal", "objective beta0 beta")
Dual = namedtuple("Dual", "objective beta0 beta alpha")
Points = namedtuple("Points", "within_margin misclassified")


def svm_primal(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    hinge = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    value = cp.Problem(cp.Minimize(0.5 * cp.sum_squares(w) + C * hinge)).solve(cp.CLARABEL)
    return Primal(value, float(b.value), w.value)


def svm_dual(X, y, C):
    a = cp.Variable(len(y))
    Q = cp.psd_wrap((X @ X.T).toarray() * np.outer(y, y))
    balance = y @ a == 0
    cost = cp.Minimize(0.5 * cp.quad_form(a, Q) - cp.sum(a))
    value = cp.Problem(cost, [balance, a >= 0, a <= C]).solve(cp.CLARABEL)
    return Dual(value, float(balance.dual_value), X.T @ (y * a.value), a.value)


def error_rate(beta, beta0, X, y):
    return 1 - np.mean((X @ beta + beta0 > 0) == (y > 0))


def margin_points(beta, beta0, X, y):
    slack = 1 - y * (X @ beta + beta0)
    return Points(np.where((slack > 1e-4) & (slack <= 1))[0], np.where(slack > 1)[0])
