"""Tm for people at the bench: sequences as typed, and tables as spreadsheets save them."""
