"""What each allele of a VCF does to motifs."""
