"""Are there more motifs in some regions than chance would put there?"""
