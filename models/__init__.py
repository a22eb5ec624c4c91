"""Predictors: sequences in, arrays out."""
