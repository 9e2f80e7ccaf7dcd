- doc: One genome
  job:
    genome: {class: File, path: ../test-data/genome.fa, filetype: fasta}
    genes: {class: File, path: ../test-data/genes.gtf, filetype: gtf}
  outputs:
    likely_g4:
      asserts:
        has_n_lines: {n: 53}
        has_n_columns: {n: 22}
        has_text_matching: {expression: '\A#chrom\t'}
    promoter_table:
      asserts:
        has_n_lines: {n: 6}
    promoter_report:
      asserts:
        has_text: {text: G4s in promoters}
- doc: A collection of genomes, one of them with an awkward name
  job:
    genome:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: plain, path: ../test-data/genome.fa, filetype: fasta}
        - {class: File, identifier: "it's $(exit 1)", path: ../test-data/genome.2bit, filetype: twobit}
    genes: {class: File, path: ../test-data/genes.gtf, filetype: gtf}
  outputs:
    likely_g4:
      element_tests:
        plain:
          asserts:
            has_n_lines: {n: 53}
        "it's $(exit 1)":
          asserts:
            has_n_lines: {n: 53}
