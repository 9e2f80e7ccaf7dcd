name: g4annot
owner: g4annot
description: Find G-quadruplexes, and predict which fold and how stable they are
long_description: |
  g4annot finds G-quadruplex motifs in a genome, scores them with a model of G4-seq, and predicts
  their melting temperature. Further tools analyse promoters, regions, variants and oligonucleotides.
categories:
  - Sequence Analysis
  - Genome annotation
# Put the project's own addresses here before uploading.
homepage_url: https://example.org/g4annot
remote_repository_url: https://example.org/tools/g4annot
type: unrestricted
