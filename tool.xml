<tool id="g4annot" name="g4annot" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds G-quadruplexes, and predicts which fold and how stable they are</description>
    <macros>
        <import>galaxy/macros.xml</import>
        <import>galaxy/columns.xml</import>
        <xml name="chosen" tokens="name,format,file,label,choice">
            <data name="@NAME@" format="@FORMAT@" from_work_dir="@FILE@" label="${tool.name} on ${on_string}: @LABEL@">
                <filter>'@CHOICE@' in wanted</filter>
                <expand macro="of_the_genome">
                    <yield/>
                </expand>
            </data>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@LINK_GENOME@
#if $genes
    ln -s '$genes' genes &&
#end if
g4annot scan genome
#for $output in ('tsv', 'gff', 'bigbed', 'bigwig', 'density', 'report', 'summary')
    #if $output in $wanted
        --$output $output
    #end if
#end for
#if 'bed' in $wanted or 'bed6' in $wanted
    --bed bed
#end if
--window $tracks.window
$tracks.ucsc_names
#if $search.region
    --region='$search.region'
#end if
--strand '$search.strand'
$search.circular
$search.rna
$search.genome_coordinates
#for $value in ('p', 'score', 'tm')
    #if str($filters['min_' + $value])
        --min-$value=$filters['min_' + $value]
    #end if
#end for
#if $genes
    @GENES@
#end if
@SEARCH@
@BUFFER_AND_THREADS@
#if 'bed6' in $wanted
    && cut -f 1-6 bed > bed6
#end if
    ]]></command>
    <inputs>
        <expand macro="genome"/>
        <expand macro="genes" optional="true"/>
        <param name="wanted" type="select" multiple="true" optional="false" label="Outputs">
            <option value="bed" selected="true">Motifs with score and Tm (BED, for IGV and other tools)</option>
            <option value="bigwig" selected="true">Score and Tm on each strand (four bigWigs)</option>
            <option value="report">Report with plots (HTML)</option>
            <option value="tsv">Table of all columns</option>
            <option value="bigbed">Motifs for UCSC, with score and Tm (bigBed)</option>
            <option value="bed6">Motifs for UCSC, plain (BED6)</option>
            <option value="gff">Motifs as GFF3</option>
            <option value="density">Density of motifs (bigWig)</option>
            <option value="summary">Counts and settings (JSON)</option>
        </param>
        <section name="filters" title="Keep only the stronger motifs">
            <param argument="--min-p" type="float" optional="true" min="0" max="1" label="Least probability of folding (0-1)" help="0.5 keeps the likely G4s. With non-canonical classes, use 0.4 or more."/>
            <param argument="--min-score" type="float" optional="true" min="0" max="100" label="Least G4-seq score (0-100 mm%)"/>
            <param argument="--min-tm" type="float" optional="true" min="0" max="150" label="Least Tm (0-150 °C)"/>
        </section>
        <expand macro="search">
            <param argument="--region" type="text" optional="true" label="Only this region" help="Such as chr8 or chr8:128,740,000-128,760,000">
                <sanitizer invalid_char="_">
                    <valid initial="string.printable">
                        <remove value="'"/>
                    </valid>
                </sanitizer>
                <validator type="regex" message="Give CHROM or CHROM:START-END, with no quotes">^[^'"\n]*$</validator>
            </param>
            <param argument="--strand" type="select" label="Strand that carries the G-runs">
                <option value="both" selected="true">Both</option>
                <option value="plus">Plus</option>
                <option value="minus">Minus</option>
            </param>
            <expand macro="circular"/>
            <param argument="--rna" type="boolean" truevalue="--rna" falsevalue="" label="The sequences are transcripts" help="Only the given strand is searched. Rows are flagged, since both models are of DNA."/>
            <param argument="--genome-coordinates" type="boolean" truevalue="--genome-coordinates" falsevalue="" label="Place sequences named like chr22:100-200 on their chromosome"/>
        </expand>
        <expand macro="buffer"/>
        <expand macro="promoter"/>
        <section name="tracks" title="Tracks">
            <param argument="--ucsc-names" type="boolean" truevalue="--ucsc-names" falsevalue="" label="Name chromosomes as UCSC does" help="20 becomes chr20, and MT chrM. With other names UCSC shows nothing."/>
            <param argument="--window" type="integer" value="10000" min="1" max="100000000" label="Window of the density track (1-100,000,000 bp)"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="chosen" choice="bed" name="bed" format="bed" file="bed" label="motifs">
            <action type="metadata" name="column_names" default="@BED_NAMES@${',@GENE_NAMES@' if $genes else ''}"/>
        </expand>
        <expand macro="chosen" choice="bigwig" name="score_plus" format="bigwig" file="bigwig.score.plus.bw" label="score, + strand"/>
        <expand macro="chosen" choice="bigwig" name="score_minus" format="bigwig" file="bigwig.score.minus.bw" label="score, - strand"/>
        <expand macro="chosen" choice="bigwig" name="tm_plus" format="bigwig" file="bigwig.tm.plus.bw" label="Tm, + strand"/>
        <expand macro="chosen" choice="bigwig" name="tm_minus" format="bigwig" file="bigwig.tm.minus.bw" label="Tm, - strand"/>
        <expand macro="chosen" choice="report" name="report" format="html" file="report" label="report"/>
        <expand macro="chosen" choice="tsv" name="tsv" format="tabular" file="tsv" label="table">
            <action type="metadata" name="column_names" default="@SCAN_NAMES@${',@GENE_NAMES@' if $genes else ''}"/>
        </expand>
        <expand macro="chosen" choice="bigbed" name="bigbed" format="bigbed" file="bigbed" label="motifs (bigBed)"/>
        <expand macro="chosen" choice="bed6" name="bed6" format="bed" file="bed6" label="motifs (BED6)"/>
        <expand macro="chosen" choice="gff" name="gff" format="gff3" file="gff" label="motifs (GFF3)"/>
        <expand macro="chosen" choice="density" name="density" format="bigwig" file="density" label="density"/>
        <expand macro="chosen" choice="summary" name="summary" format="json" file="summary" label="summary"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <conditional name="reference">
                <param name="source" value="history"/>
                <param name="genome" value="genome.fa" ftype="fasta" dbkey="hg19"/>
            </conditional>
            <output name="bed" ftype="bed">
                <metadata name="dbkey" value="hg19"/>
                <metadata name="columns" value="13"/>
                <metadata name="column_names" value="@BED_NAMES@"/>
                <assert_contents>
                    <has_n_lines n="123"/>
                    <has_line_matching expression="chr20\t14770\t14797\tG4_chr20_14770_plus\t\d+\t\+\tcanonical\t.*\tGGGCTTGGGGTCAGGACCAAGGGTGGG"/>
                </assert_contents>
            </output>
            <output name="tm_minus" ftype="bigwig">
                <metadata name="dbkey" value="hg19"/>
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--threads &quot;${GALAXY_SLOTS:-1}&quot;"/>
            </assert_command>
        </test>
        <test expect_num_outputs="7">
            <expand macro="test_genome"/>
            <param name="genes" value="genes.gtf" ftype="gtf"/>
            <param name="wanted" value="report,tsv,bigbed,bed6,gff,density,summary"/>
            <section name="buffer">
                <param name="na_mm" value="140"/>
            </section>
            <section name="promoter">
                <param name="biotype" value="protein_coding"/>
            </section>
            <output name="tsv" ftype="tabular">
                <metadata name="dbkey" value="hg19"/>
                <metadata name="column_names" value="@SCAN_NAMES@,@GENE_NAMES@"/>
                <assert_contents>
                    <has_n_columns n="24"/>
                    <has_text text="PPDPF"/>
                </assert_contents>
            </output>
            <output name="bed6" ftype="bed">
                <assert_contents>
                    <has_n_columns n="6"/>
                    <has_n_lines n="123"/>
                </assert_contents>
            </output>
            <output name="gff" ftype="gff3">
                <assert_contents>
                    <has_text text="G_quartet" n="122"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="median Tm in 140 mM Na+"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="motifs" value="122"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="reference">
                <param name="source" value="twobit"/>
                <param name="genome" value="hg19"/>
            </conditional>
            <param name="wanted" value="bed"/>
            <section name="filters">
                <param name="min_p" value="0.4"/>
            </section>
            <section name="search">
                <param name="motifs" value="canonical,long_loop,bulged,two_tetrad"/>
                <param name="region" value="chr20:10,001-30,000"/>
                <param name="strand" value="plus"/>
            </section>
            <output name="bed" ftype="bed">
                <metadata name="dbkey" value="hg19"/>
                <assert_contents>
                    <has_text text="G4_chr20_14770_plus"/>
                    <has_text text="bulged"/>
                    <has_text text="_minus" negate="true"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="reference">
                <param name="source" value="history"/>
                <param name="genome" value="protein.fa.gz" ftype="fasta.gz"/>
            </conditional>
            <param name="wanted" value="bed"/>
            <assert_stderr>
                <has_text_matching expression="g4annot: error: genome: .* looks like protein"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

g4annot finds G-quadruplex (G4) motifs on both strands of a genome, and gives each two predictions.
The **score** and its probability say whether G4-seq would detect a G4 there, given 200 nt either side.
**Tm** is the melting temperature of the motif as an oligonucleotide, in the buffer that you choose.
Both describe naked DNA, not chromatin. A *likely G4* has ``p_g4`` of 0.5 or more.

**Columns**

The BED has chrom, start, end, name, 1000 × ``p_g4``, strand, ``motif`` (c7), ``g4_score`` (c8),
``p_g4`` (c9), ``tm_c`` (c10), ``tm_sd_c`` (c11), ``flags`` and ``sequence``. The table has all of these:

@SCAN_HELP@

With genes, both also have:

@GENE_HELP@

**Flags**

@FLAG_HELP@

**Genome browsers**

IGV opens every output. UCSC does not take extra BED columns, so choose bigBed or BED6 for it.
Galaxy shows its display links once the genome dataset has a database (dbkey).

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
