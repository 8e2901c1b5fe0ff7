"""Strategies against strategies: payoffs, equilibria, best responses and fair prices."""
