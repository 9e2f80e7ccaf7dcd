"""Reports and tracks in headless Chromium. A folder answers every request; nothing else may."""

import re
import shutil
from pathlib import Path

import pytest
from browser import column, keep_picture, new_page
from helpers import TELOMERE, TEST_DATA, fasta

import g4annot

pytestmark = pytest.mark.browser

ORIGIN = "http://127.0.0.1:8099/"
IGV = Path(__file__).parents[1] / "build/node_modules/igv/dist/igv.min.js"
LOAD = """async ([tracks, chrom, locus]) => {
  const browser = await igv.createBrowser(document.querySelector("div"), {
    loadDefaultGenomes: false, reference: {id: "test", twoBitURL: "genome.2bit"}, locus});
  const found = {};
  for (const config of tracks) {
    const track = await browser.loadTrack(config);
    found[config.url] = (await track.getFeatures(chrom, 0, 1e6, 1)).map(f => ({
      ...JSON.parse(JSON.stringify(f)),
      popup: track.type === "wig" ? [] : track.popupData({genomicLocation: f.start}, [f]),
    }));
  }
  return found;
}"""


@pytest.fixture
def page(tmp_path):
    problems = []

    def serve(route):
        path = tmp_path / route.request.url.removeprefix(ORIGIN).split("?")[0]
        if not (route.request.url.startswith(ORIGIN) and path.is_file()):
            problems.append(route.request.url)
            return route.abort()
        body = path.read_bytes()
        if span := re.match(r"bytes=(\d+)-(\d+)", route.request.headers.get("range", "")):
            return route.fulfill(status=206, body=body[int(span[1]) : int(span[2]) + 1])
        return route.fulfill(path=path)

    with new_page() as page:
        page.route("**/*", serve)
        yield page
    assert problems == []


@pytest.mark.parametrize("min_tm", [None, 500], ids=["motifs", "none"])
def test_tracks_in_igv(tmp_path, page, min_tm):
    outputs = {"hub": tmp_path, "bed": tmp_path / "g4.bed", "gff": tmp_path / "g4.gff3"}
    rows = g4annot.scan(TEST_DATA / "genome.fa", min_tm=min_tm, **outputs).to_pandas()
    assert rows.empty == bool(min_tm)
    shutil.copy(IGV, tmp_path)
    (tmp_path / "igv.html").write_text(
        '<!doctype html><div></div><script src="igv.min.js"></script>'
    )
    page.goto(ORIGIN + "igv.html")
    signals = [
        {"url": f"g4.{name}.{side}.bw", "name": f"{name} {side}", "color": colour, "height": 45}
        | {"min": 0, "max": top, "column": column, "sign": sign}
        for name, column, top in (("score", "g4_score", 80), ("tm", "tm_c", 100))
        for side, sign, colour in (("plus", "+", "#d55e00"), ("minus", "-", "#0072b2"))
    ]
    features = [{"url": url, "name": url, "height": 50} for url in ("g4.bb", "g4.bed", "g4.gff3")]
    found = page.evaluate(LOAD, [signals + features, "chr20", "chr20:10500-13000"])
    keep_picture(page, f"igv-{len(rows)}.png")
    for track in signals:
        drawn = [
            (f["start"], f["end"], round(f["value"], 1)) for f in found[track["url"]] if f["value"]
        ]
        own = rows[(rows.strand == track["sign"]) & (rows[track["column"]] != 0)]
        assert drawn == list(zip(own.start, own.end, own[track["column"]], strict=True))
    for track in features:
        drawn = sorted((f["start"], f["end"], f["strand"]) for f in found[track["url"]])
        assert drawn == sorted(zip(rows.start, rows.end, rows.strand, strict=True))
        assert not any(f.get("cdStart") or "exons" in f for f in found[track["url"]])
    for feature, row in zip(found["g4.bb"], rows.itertuples(), strict=True):
        popup = {p["name"].lower(): p["value"] for p in feature["popup"] if isinstance(p, dict)}
        assert (float(popup["tm_c"]), popup["sequence"]) == (row.tm_c, row.sequence)


def test_the_promoter_report(tmp_path, page):
    genes = TEST_DATA / "genes.gtf"
    found = g4annot.promoters(
        TEST_DATA / "genome.fa", genes, upstream=2000, report=tmp_path / "r.html"
    )
    page.goto(ORIGIN + "r.html")
    assert page.locator("#numbers b").first.inner_text() == str(found.summary["counts"]["motifs"])
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 5
    assert sorted(column(page, "#genes", 1)) == sorted(found.table["gene"])
    assert "2000 bp upstream" in page.inner_text("body")
    for descending in (True, False):
        page.locator("#motifs").get_by_role("button", name="start").press("Enter")
        starts = list(map(int, column(page, "#motifs", 2)))
        assert starts == sorted(starts, reverse=descending)
    with page.expect_download() as saved:
        page.get_by_text("Save as SVG").first.click()
    assert "Distance from the TSS" in saved.value.path().read_text()


def test_names_stay_text_and_many_contigs_stay_small(tmp_path, page):
    name = "<img/src=x/onerror=alert(1)>$x^$"
    records = {name: "GGGT" * 30} | {f"c{i}": TELOMERE for i in range(70_000)}
    (tmp_path / "x.fa").write_text(fasta(records))
    g4annot.scan(tmp_path / "x.fa", report=tmp_path / "r.html")
    assert (tmp_path / "r.html").stat().st_size < 1_000_000
    page.goto(ORIGIN + "r.html")
    keep_picture(page, "contigs.png", full_page=True)
    assert column(page, "#motifs", 1)[0] == name
    assert page.locator("img").count() == 2


@pytest.mark.parametrize("job", ["scan", "promoters", "enrich"])
def test_reports_with_no_motif(tmp_path, page, job):
    (tmp_path / "x.fa").write_text(fasta({"chr20": "ACGT" * 15_000}))
    given = (
        {"regions": TEST_DATA / "regions.bed"}
        if job == "enrich"
        else {"genes": TEST_DATA / "genes.gtf"}
    )
    getattr(g4annot, job)(tmp_path / "x.fa", **given, report=tmp_path / "r.html")
    page.goto(ORIGIN + "r.html")
    assert "No motif was found" in page.inner_text("body")
