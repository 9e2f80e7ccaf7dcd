<tool id="g4annot_variants" name="g4annot variants" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>says which alleles create, destroy or change a G-quadruplex</description>
    <macros>
        <import>macros.xml</import>
        <import>columns.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@LINK_GENOME@
ln -s '$vcf' variants &&
g4annot variants genome --vcf variants --tsv table.tsv --out-vcf annotated.vcf
@FIT@
@SEARCH@
@BUFFER_AND_THREADS@
    ]]></command>
    <inputs>
        <expand macro="genome"/>
        <param argument="--vcf" type="data" format="vcf,vcf_bgzip,bcf" label="Variants" help="Of the same assembly. They need not be sorted or normalised."/>
        <expand macro="fit" what="variants"/>
        <expand macro="search"/>
        <expand macro="buffer"/>
    </inputs>
    <outputs>
        <expand macro="output" name="table" format="tabular" file="table.tsv" label="effects">
            <action type="metadata" name="column_names" default="@VARIANT_NAMES@"/>
        </expand>
        <expand macro="output" name="annotated" format="vcf" file="annotated.vcf" label="annotated variants"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_genome"/>
            <param name="vcf" value="variants.vcf" ftype="vcf"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="6"/>
                    <has_line_matching expression="chr20\t14773\tv3\tG\tGG\t\+\tchanged\t.*"/>
                </assert_contents>
            </output>
            <output name="annotated" ftype="vcf">
                <assert_contents>
                    <has_text_matching expression="\nchr20\t" n="6"/>
                    <has_text text="G4_EFFECT=lost,lost"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It applies each alternative allele to the genome on its own, and compares the G-quadruplex (G4) motifs
within 200 nt before and after. The table has a row for each allele and strand with an effect.
The annotated VCF keeps every record, and adds ``G4_EFFECT``, ``G4_STRAND``, ``G4_DELTA_SCORE`` and
``G4_DELTA_TM``. Symbolic alleles pass through unchanged.

@VARIANT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
