<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <xml name="requirements">
        <edam_topics>
            <edam_topic>topic_0097</edam_topic>
        </edam_topics>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">g4annot</requirement>
        </requirements>
        <version_command>g4annot --version</version_command>
    </xml>

    <!-- Inputs are linked under plain names, which g4annot's messages then use. -->
    <token name="@LINK_GENOME@"><![CDATA[
#if $reference.source == 'history'
    ln -s '$reference.genome' genome &&
#else
    #set $path = $reference.genome.fields.path
    ln -s '$path' genome &&
#end if
    ]]></token>
    <xml name="genome">
        <conditional name="reference">
            <param name="source" type="select" label="Source of the genome">
                <option value="history" selected="true">A dataset in the history</option>
                <option value="all_fasta">A built-in genome (FASTA)</option>
                <option value="twobit">A built-in genome (2bit)</option>
            </param>
            <when value="history">
                <param name="genome" type="data" format="fasta,fasta.gz,twobit" label="Genome" help="Any DNA will do: chromosomes, contigs or a few short sequences."/>
            </when>
            <expand macro="built_in" table="all_fasta"/>
            <expand macro="built_in" table="twobit"/>
        </conditional>
    </xml>
    <xml name="built_in" tokens="table">
        <when value="@TABLE@">
            <param name="genome" type="select" label="Genome">
                <options from_data_table="@TABLE@">
                    <validator type="no_options" message="This server has no such genome; use one from the history"/>
                </options>
            </param>
        </when>
    </xml>
    <xml name="of_the_genome">
        <actions>
            <conditional name="reference.source">
                <when value="history">
                    <action type="metadata" name="dbkey">
                        <option type="from_param" name="reference.genome" param_attribute="dbkey"/>
                    </action>
                </when>
                <when value="all_fasta">
                    <action type="metadata" name="dbkey">
                        <option type="from_data_table" name="all_fasta" column="1" offset="0">
                            <filter type="param_value" ref="reference.genome" column="0"/>
                        </option>
                    </action>
                </when>
                <when value="twobit">
                    <action type="metadata" name="dbkey">
                        <option type="from_param" name="reference.genome"/>
                    </action>
                </when>
            </conditional>
            <yield/>
        </actions>
    </xml>
    <xml name="output" tokens="name,format,file,label">
        <data name="@NAME@" format="@FORMAT@" from_work_dir="@FILE@" label="${tool.name} on ${on_string}: @LABEL@">
            <expand macro="of_the_genome">
                <yield/>
            </expand>
        </data>
    </xml>

    <token name="@SEARCH@"><![CDATA[
--motifs '$search.motifs'
--max-loop $search.max_loop
#if $search.score_model
    --score-model '$search.score_model'
#end if
    ]]></token>
    <xml name="search">
        <section name="search" title="What to look for">
            <param argument="--motifs" type="select" multiple="true" optional="false" label="Classes of motif" help="The last three add about 14 candidates for each canonical motif, and most of them do not fold.">
                <option value="canonical" selected="true">Canonical: four or more runs of GGG</option>
                <option value="long_loop">Long loop: up to 30 nt</option>
                <option value="bulged">Bulged: a run is interrupted by 1-3 nt</option>
                <option value="two_tetrad">Two tetrads: runs of GG</option>
            </param>
            <param argument="--max-loop" type="integer" value="12" min="1" max="50" label="Longest loop of a canonical motif (1-50 nt)"/>
            <yield/>
            <param argument="--score-model" type="data" format="zip" optional="true" label="Your own score model" help="From g4annot train-score. Upload it with the type zip."/>
        </section>
    </xml>
    <xml name="circular">
        <param argument="--circular" type="boolean" truevalue="--circular" falsevalue="" label="Every sequence is a circle" help="For bacteria, plasmids and organelles."/>
    </xml>

    <token name="@BUFFER_AND_THREADS@"><![CDATA[
#for $ion in ('k', 'na', 'li', 'nh4', 'mg')
    #if str($buffer[$ion + '_mm'])
        --$ion-mm $buffer[$ion + '_mm']
    #end if
#end for
#if $buffer.tm_model
    --tm-model '$buffer.tm_model'
#end if
--threads "\${GALAXY_SLOTS:-1}"
    ]]></token>
    <xml name="cation" tokens="name,ion" token_help="">
        <param argument="--@NAME@-mm" type="float" optional="true" min="0" max="5000" label="@ION@ (0-5000 mM)" help="@HELP@"/>
    </xml>
    <xml name="buffer">
        <section name="buffer" title="Buffer for Tm (default: 100 mM K⁺)">
            <expand macro="cation" name="k" ion="K⁺" help="If empty, it is 100 mM, or 0 once you give Na⁺, Li⁺ or NH₄⁺. The other ions are 0 if empty."/>
            <expand macro="cation" name="na" ion="Na⁺"/>
            <expand macro="cation" name="li" ion="Li⁺"/>
            <expand macro="cation" name="nh4" ion="NH₄⁺"/>
            <expand macro="cation" name="mg" ion="Mg²⁺"/>
            <param argument="--tm-model" type="data" format="zip" optional="true" label="Your own Tm model" help="From g4annot train-tm. Upload it with the type zip."/>
        </section>
    </xml>

    <token name="@FIT@"><![CDATA[
$fit.partial_genome
#if $fit.aliases
    --aliases '$fit.aliases'
#end if
    ]]></token>
    <xml name="fit" tokens="what">
        <section name="fit" title="If the @WHAT@ do not fit the genome">
            <param argument="--aliases" type="data" format="tabular,txt" optional="true" label="Other names of the chromosomes" help="A line of names for each. 20, chr20 and NC_000020.10 meet without it."/>
            <param argument="--partial-genome" type="boolean" truevalue="--partial-genome" falsevalue="" label="Drop @WHAT@ past the end of a sequence" help="Otherwise they stop the job, as a sign of the wrong assembly."/>
        </section>
    </xml>

    <token name="@GENES@"><![CDATA[
--genes genes
--upstream $promoter.upstream
--downstream $promoter.downstream
#if $promoter.biotype
    --biotype='$promoter.biotype'
#end if
@FIT@
    ]]></token>
    <xml name="genes" tokens="optional">
        <param argument="--genes" type="data" format="gtf,gtf.gz,gff3,gff3.gz,gff,bed,interval,tabular" optional="@OPTIONAL@" label="Genes" help="GTF, GFF3, BED6, BED12 or a UCSC genePred table, of the same assembly."/>
    </xml>
    <xml name="promoter">
        <section name="promoter" title="What counts as a promoter">
            <param argument="--upstream" type="integer" value="200" min="0" max="1000000" label="Upstream of the TSS (0-1,000,000 bp)"/>
            <param argument="--downstream" type="integer" value="0" min="0" max="1000000" label="Downstream of the TSS (0-1,000,000 bp)"/>
            <param argument="--biotype" type="text" optional="true" label="Only genes of these biotypes" help="Such as protein_coding,lncRNA">
                <validator type="regex" message="Give names, joined by commas">^[\w,. -]*$</validator>
            </param>
        </section>
        <expand macro="fit" what="genes"/>
    </xml>

    <token name="@ANALYSIS@"><![CDATA[
--tsv table.tsv --report report.html --summary summary.json
#if str($nulls.draws)
    --draws $nulls.draws
#end if
--seed $nulls.seed
$search.circular
@SEARCH@
@BUFFER_AND_THREADS@
    ]]></token>
    <xml name="analysis_sections">
        <expand macro="search">
            <expand macro="circular"/>
        </expand>
        <expand macro="buffer"/>
        <section name="nulls" title="Random draws">
            <param argument="--draws" type="integer" optional="true" min="1" max="1000000" label="Draws (1-1,000,000)" help="If empty, 1,000, or fewer for over 20,000 regions. The smallest P is 1 / (draws + 1)."/>
            <param argument="--seed" type="integer" value="0" min="0" max="2147483647" label="Seed (0 or more)"/>
        </section>
    </xml>
    <xml name="analysis_outputs" tokens="label,columns">
        <expand macro="output" name="table" format="tabular" file="table.tsv" label="@LABEL@">
            <action type="metadata" name="column_names" default="@COLUMNS@"/>
        </expand>
        <expand macro="output" name="report" format="html" file="report.html" label="report"/>
        <expand macro="output" name="summary" format="json" file="summary.json" label="summary"/>
    </xml>

    <xml name="test_genome">
        <conditional name="reference">
            <param name="source" value="all_fasta"/>
            <param name="genome" value="slice_fasta"/>
        </conditional>
    </xml>
    <token name="@REPORT_HELP@">The report is one HTML file. If Galaxy shows it without its plots, download it and open it in a browser.</token>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1038/s41598-017-14017-4</citation>
            <citation type="doi">10.1093/bioinformatics/btp210</citation>
            <citation type="doi">10.1093/nar/gkz179</citation>
            <citation type="doi">10.1093/bioinformatics/btaf545</citation>
        </citations>
    </xml>
</macros>
