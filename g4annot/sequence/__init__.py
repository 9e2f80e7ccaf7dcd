"""FASTA and 2bit, as a stream of clean bases."""
