"""Dice, where their faces come from, and their exact distributions. Knows no rules."""
