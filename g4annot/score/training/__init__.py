"""Fitting and evaluating a score, from genomes and a G4-seq track."""
