<!-- Written by scripts/write-reference, from the source. -->
<macros>
    <token name="@BED_NAMES@">chrom,start,end,name,score,strand,motif,g4_score,p_g4,tm_c,tm_sd_c,flags,sequence</token>
    <token name="@SCAN_NAMES@">chrom,start,end,name,strand,motif,sequence,g4_score,p_g4,tm_c,tm_sd_c,n_tracts,loops,g4hunter,flags</token>
    <token name="@SCAN_HELP@"><![CDATA[
- **chrom**: The record's name: the first word of its header
- **start**: First base, 0-based, on the + strand (nt)
- **end**: One past the last base (nt)
- **name**: ``G4_RECORD_START_STRAND``: unique, and the same whatever the filters
- **strand**: The strand that carries the G-runs, ``+`` or ``-``
- **motif**: The class: ``canonical``, ``long_loop``, ``bulged`` or ``two_tetrad``
- **sequence**: The G-rich strand, 5' to 3', upper case, with T for U
- **g4_score**: Predicted G4-seq mismatch level, 0-100. Under 25 it is extrapolated (mm%)
- **p_g4**: Calibrated probability that G4-seq detects it
- **tm_c**: Predicted melting temperature of ``sequence`` alone (°C)
- **tm_sd_c**: SD of a new laboratory's measurement about ``tm_c`` (°C)
- **n_tracts**: Number of runs of 3 or more G; 2 or more if ``bulged`` or ``two_tetrad``
- **loops**: Gaps between those runs, 5' to 3'; ``NA`` for a single run (nt)
- **g4hunter**: G4Hunter score of ``sequence``, from -4 to 4
- **flags**: Reasons to trust the row less, joined by commas; ``.`` for none
]]></token>
    <token name="@GENE_NAMES@">gene,transcript,tss_distance,in_promoter,promoter_genes,promoter_strands,host_gene,region,host_strand</token>
    <token name="@GENE_HELP@"><![CDATA[
- **gene**: The gene with the nearest TSS: its name, or else its ID
- **transcript**: The transcript with that TSS
- **tss_distance**: From the motif's nearest base: negative upstream of the gene, 0 if it covers the TSS (nt)
- **in_promoter**: 1 if it overlaps any promoter, else 0
- **promoter_genes**: Every gene whose promoter it overlaps, joined by commas
- **promoter_strands**: For each of those, ``coding`` if the G-runs are on the mRNA-like strand, else ``template``
- **host_gene**: The gene that it lies in
- **region**: ``CDS``, ``5_prime_UTR``, ``3_prime_UTR``, ``exon`` (non-coding), ``intron``, ``genic`` (the file gives no exons) or ``intergenic``
- **host_strand**: ``coding`` or ``template``, for the host gene
]]></token>
    <token name="@TM_NAMES@">name,sequence,motif,g4hunter,tm_c,tm_sd_c,flags,k_mm,na_mm,li_mm,nh4_mm,mg_mm</token>
    <token name="@TM_HELP@"><![CDATA[
- **name**: As given, or else ``seq1``, ``seq2`` and so on
- **sequence**: As it was understood: upper case, with T for U
- **motif**: The class: ``canonical``, ``long_loop``, ``bulged`` or ``two_tetrad``
- **g4hunter**: G4Hunter score of ``sequence``, from -4 to 4
- **tm_c**: Predicted melting temperature of ``sequence`` alone (°C)
- **tm_sd_c**: SD of a new laboratory's measurement about ``tm_c`` (°C)
- **flags**: Reasons to trust the row less, joined by commas; ``.`` for none
- **k_mm**: K+ in the buffer used (mM)
- **na_mm**: Na+ in the buffer used (mM)
- **li_mm**: Li+ in the buffer used (mM)
- **nh4_mm**: NH4+ in the buffer used (mM)
- **mg_mm**: Mg2+ in the buffer used (mM)
]]></token>
    <token name="@PROMOTER_NAMES@">gene,gene_id,biotype,chrom,strand,tss,n_tss,n_motifs,n_template,n_coding,n_likely,n_likely_template,n_likely_coding,best_g4_score,best_p_g4,best_tm_c</token>
    <token name="@PROMOTER_HELP@"><![CDATA[
- **gene**: The gene's name, or else its ID
- **gene_id**: Its ID
- **biotype**: As the file gives it; else by whether it has a CDS
- **chrom**: The record that it is on
- **strand**: The gene's strand
- **tss**: Its most upstream TSS, 0-based (nt)
- **n_tss**: Number of distinct TSSs, each with a promoter
- **n_motifs**: Motifs that overlap any of its promoters
- **n_template**: Those with their G-runs on the template strand
- **n_coding**: Those with their G-runs on the mRNA-like strand
- **n_likely**: Likely G4s among the motifs
- **n_likely_template**: Those on the template strand
- **n_likely_coding**: Those on the mRNA-like strand
- **best_g4_score**: Highest ``g4_score``; ``NA`` with no motif (mm%)
- **best_p_g4**: Highest ``p_g4``
- **best_tm_c**: Highest ``tm_c`` (°C)
]]></token>
    <token name="@ENRICHMENT_NAMES@">motifs,null,observed,expected,fold_change,fold_low,fold_high,p,p_depleted,draws,n_regions,regions_hit,regions_hit_expected</token>
    <token name="@ENRICHMENT_HELP@"><![CDATA[
- **motifs**: ``all``, or ``likely_g4``
- **null**: ``plain`` or ``gc_matched``
- **observed**: Motifs that overlap a region
- **expected**: Their mean number under the null
- **fold_change**: ``observed`` over ``expected``; ``NA`` if none is expected
- **fold_low**: Lower end of its 95% interval
- **fold_high**: Upper end
- **p**: One-sided P of so many motifs: at least 1 / (``draws`` + 1)
- **p_depleted**: The same for so few
- **draws**: Number of draws from the null
- **n_regions**: Regions, once merged and cut at gaps
- **regions_hit**: Regions with a motif
- **regions_hit_expected**: Their mean number under the null
]]></token>
    <token name="@VARIANT_NAMES@">chrom,pos,id,ref,alt,strand,effect,delta_score,delta_tm_c,motif,motif_start,motif_end,n_lost,n_gained,ref_score,alt_score,ref_p,alt_p,ref_tm_c,alt_tm_c,ref_sequence,alt_sequence</token>
    <token name="@VARIANT_HELP@"><![CDATA[
- **chrom**: As in the VCF
- **pos**: As in the VCF, so 1-based (nt)
- **id**: As in the VCF
- **ref**: The reference allele
- **alt**: One alternative allele
- **strand**: The strand that carries the G-runs, ``+`` or ``-``
- **effect**: A G4 motif is ``gained``, ``lost`` or ``changed``, or only its ``flank`` is
- **delta_score**: Change in ``g4_score``, with 0 for no motif (mm%)
- **delta_tm_c**: Change in ``tm_c``, if there is a motif on both sides (°C)
- **motif**: The class of the motif with the allele, or of the lost one
- **motif_start**: Of the reference's motif, 0-based (nt)
- **motif_end**: One past its last base (nt)
- **n_lost**: Motifs that only the reference has: 2 in a merger
- **n_gained**: Motifs that only the alternative has: 2 in a split
- **ref_score**: ``g4_score`` without the allele; of several, the highest (mm%)
- **alt_score**: The same with the allele (mm%)
- **ref_p**: ``p_g4`` of that motif without the allele
- **alt_p**: The same with it
- **ref_tm_c**: ``tm_c`` of that motif without the allele (°C)
- **alt_tm_c**: The same with it (°C)
- **ref_sequence**: That motif's G-rich strand without the allele
- **alt_sequence**: The same with it
]]></token>
    <token name="@FLAG_HELP@"><![CDATA[
- **short_flank**: The record ends within 200 nt, so the score rests on less context
- **unknown_bases**: The motif, or the 200 nt either side, holds N or another ambiguity code
- **score_extrapolated**: The motif, or one of its loops, is longer than those in training
- **tm_extrapolated**: The sequence or the buffer is far from all measured ones
- **rna**: The input is RNA, and both models are of DNA
- **too_few_tracts**: Only from ``g4annot tm``: the sequence cannot fold by itself, so has no Tm
]]></token>
</macros>
