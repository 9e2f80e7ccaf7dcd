{% set tracks = [] %}
{% for name, label, low, high in (("score", "G4 score", 0, 80), ("tm", "G4 Tm", 20, 100)) %}
{% for strand, colour in (("plus", "213,94,0"), ("minus", "0,114,178")) %}
{% set _ = tracks.append(("g4." ~ name ~ "." ~ strand ~ ".bw", label ~ " " ~ strand, colour, low, high)) %}
{% endfor %}
{% endfor %}
<?xml version="1.0" encoding="UTF-8"?>
<Session genome="{{ outputs.assembly or 'genome.2bit' }}" locus="{{ locus }}" relativePath="true" version="8">
  <Resources>
    <Resource path="g4.bb"/>
{% for track in tracks %}
    <Resource path="{{ track[0] }}"/>
{% endfor %}
  </Resources>
  <Panel name="DataPanel">
    <Track id="g4.bb" name="G4 motifs" displayMode="EXPANDED"/>
{% for path, label, colour, low, high in tracks %}
    <Track id="{{ path }}" name="{{ label }}" color="{{ colour }}" autoScale="false" windowFunction="max">
      <DataRange minimum="{{ low }}" baseline="{{ low }}" maximum="{{ high }}" type="LINEAR"/>
    </Track>
{% endfor %}
  </Panel>
</Session>
