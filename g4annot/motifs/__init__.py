"""Finding motifs, and describing their runs of G and their surroundings."""
