"""Melting temperature: a Gaussian process after Stegle et al. (2009)."""
