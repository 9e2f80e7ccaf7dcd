"""The G4-seq score: boosted trees after Quadron (Sahakyan et al. 2017)."""
