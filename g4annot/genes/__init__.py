"""Gene models, and their join with motifs."""
