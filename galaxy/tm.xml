<tool id="g4annot_tm" name="g4annot tm" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>predicts the melting temperature of G-quadruplex oligonucleotides</description>
    <macros>
        <import>macros.xml</import>
        <import>columns.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
#if $oligos.source == 'history'
    ln -s '$oligos.file' sequences &&
#else
    ln -s '$typed' sequences &&
#end if
g4annot tm sequences --tsv table.tsv
@BUFFER_AND_THREADS@
    ]]></command>
    <configfiles>
        <configfile name="typed">#if $oligos.source == 'typed'#$oligos.text#end if#</configfile>
    </configfiles>
    <inputs>
        <conditional name="oligos">
            <param name="source" type="select" label="Source of the sequences">
                <option value="typed" selected="true">Type or paste them</option>
                <option value="history">A dataset in the history</option>
            </param>
            <when value="typed">
                <param name="text" type="text" area="true" optional="false" label="Sequences" help="One on each line, or FASTA. 5'-GGG TTA GGG…-3' and d(TTAGGG)4 are understood.">
                    <!-- The text goes to a file, never to the command line. -->
                    <sanitizer sanitize="false"/>
                    <validator type="empty_field"/>
                </param>
            </when>
            <when value="history">
                <param name="file" type="data" format="fasta,txt,tabular,csv,tsv,xlsx" label="Sequences" help="FASTA, a list, or a table with a sequence column and perhaps k_mm, na_mm and so on."/>
            </when>
        </conditional>
        <expand macro="buffer"/>
    </inputs>
    <outputs>
        <data name="table" format="tabular" from_work_dir="table.tsv">
            <actions>
                <action type="metadata" name="column_names" default="@TM_NAMES@"/>
            </actions>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="oligos">
                <param name="source" value="typed"/>
                <param name="text" value="&gt;it's$(telomere)&#10;5'-d[GGG(TTAGGG)3]-3'&#10;&gt;mutant&#10;GAGTTAGAGTTAGAGTTAGGG"/>
            </conditional>
            <section name="buffer">
                <param name="na_mm" value="100"/>
            </section>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="it's\$\(telomere\)\tGGGTTAGGGTTAGGGTTAGGG\tcanonical\t1.71\t[56]\d\.\d\t.*\t0\t100\t0\t0\t0"/>
                    <has_line_matching expression="mutant\t.*\tNA\ttoo_few_tracts\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It predicts the melting temperature (Tm) of each DNA oligonucleotide as an intramolecular G-quadruplex,
unlabelled, by UV or CD at pH 7. About 95% of laboratories' measurements lie within 1.96 × ``tm_sd_c``.
A sequence that cannot fold by itself gets ``NA``.

@TM_HELP@

**Flags**

@FLAG_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
