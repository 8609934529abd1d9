"""Checking a hand calculation: its claims, their verdicts, and the score."""
