"""Fitting, evaluating and explaining a Tm model."""
