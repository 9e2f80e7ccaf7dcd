class: GalaxyWorkflow
label: G-quadruplexes in promoters
doc: Scan a genome, rank its likely G4s by Tm, and analyse promoters. Run it on a collection for many genomes.
license: MIT
creator:
  - {class: Organization, name: g4annot}
inputs:
  genome: {type: data, format: [fasta, fasta.gz, twobit], doc: The genome}
  genes: {type: data, doc: "GTF, GFF3, BED or genePred, of the same assembly"}
outputs:
  motifs: {outputSource: scan/bed}
  likely_g4: {outputSource: rank/out_file1}
  promoter_table: {outputSource: promoters/table}
  promoter_report: {outputSource: promoters/report}
steps:
  scan:
    doc: Find and score the motifs, and join them with genes
    tool_id: g4annot
    tool_version: 0.1.0+galaxy0
    state:
      reference: {source: history}
      wanted: [bed]
    in:
      reference|genome: genome
      genes: genes
  keep:
    doc: Keep the likely G4s
    tool_id: Filter1
    state: {cond: c9>=0.5, header_lines: 1}
    in:
      input: scan/bed
  rank:
    doc: Put the most stable first
    tool_id: sort1
    state: {column: "10", style: num, order: DESC}
    in:
      input: keep/out_file1
  promoters:
    doc: Count motifs in each gene's promoter
    tool_id: g4annot_promoters
    tool_version: 0.1.0+galaxy0
    state:
      reference: {source: history}
    in:
      reference|genome: genome
      genes: genes
