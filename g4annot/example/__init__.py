"""A real sequence to try g4annot on: chr20:62,000,001-62,500,000 of the human genome, hg19."""

from pathlib import Path

EXAMPLE = Path(__file__).with_name("hg19_chr20_slice.fa.gz")
