<tool id="g4annot_promoters" name="g4annot promoters" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>counts G-quadruplexes in each gene's promoter</description>
    <macros>
        <import>macros.xml</import>
        <import>columns.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@LINK_GENOME@
ln -s '$genes' genes &&
g4annot promoters genome
@GENES@
@ANALYSIS@
    ]]></command>
    <inputs>
        <expand macro="genome"/>
        <expand macro="genes" optional="false"/>
        <expand macro="promoter"/>
        <expand macro="analysis_sections"/>
    </inputs>
    <outputs>
        <expand macro="analysis_outputs" label="genes" columns="@PROMOTER_NAMES@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <conditional name="reference">
                <param name="source" value="history"/>
                <param name="genome" value="genome.2bit" ftype="twobit"/>
            </conditional>
            <param name="genes" value="genes.gtf" ftype="gtf"/>
            <section name="promoter">
                <param name="upstream" value="2000"/>
            </section>
            <output name="table" ftype="tabular">
                <metadata name="column_names" value="@PROMOTER_NAMES@"/>
                <assert_contents>
                    <has_n_lines n="6"/>
                    <has_line_matching expression="PPDPF\t\S+\tprotein_coding\tchr20\t\+\t.*"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="2000 bp upstream"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It scans a genome for G-quadruplex (G4) motifs and gives a row for each gene, with a motif or without.
The report and the summary add the density of motifs around the TSS, Tm inside against outside promoters,
and enrichment in promoters, UTRs, exons and introns, with and without matching for GC content.
A *likely G4* has a probability of 0.5 or more of being detected by G4-seq.

@PROMOTER_HELP@

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
