<tool id="g4annot_enrich" name="g4annot enrich" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>tests whether regions hold more G-quadruplexes than chance gives</description>
    <macros>
        <import>macros.xml</import>
        <import>columns.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@LINK_GENOME@
ln -s '$regions' regions &&
g4annot enrich genome --regions regions
@FIT@
@ANALYSIS@
    ]]></command>
    <inputs>
        <expand macro="genome"/>
        <param argument="--regions" type="data" format="bed,interval,encodepeak,gff,gff3,gtf" label="Regions" help="Such as ChIP-seq peaks, of the same assembly."/>
        <expand macro="fit" what="regions"/>
        <expand macro="analysis_sections"/>
    </inputs>
    <outputs>
        <expand macro="analysis_outputs" label="enrichment" columns="@ENRICHMENT_NAMES@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <expand macro="test_genome"/>
            <param name="regions" value="regions.bed" ftype="bed"/>
            <section name="nulls">
                <param name="draws" value="199"/>
            </section>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="5"/>
                    <has_line_matching expression="all\tgc_matched\t19\t.*\t199\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It counts the G-quadruplex (G4) motifs in your regions, and compares that with regions of the same
lengths placed at random, outside assembly gaps. Motifs follow GC content, so there are two nulls:
``plain`` places regions anywhere, and ``gc_matched``, the stricter test, where the GC content is the same.

@ENRICHMENT_HELP@

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
