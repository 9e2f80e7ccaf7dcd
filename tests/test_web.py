"""The JSON API through Flask's test client, and the page on a real server in Chromium."""

import gzip
import http.client
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from browser import column, keep_picture, new_page
from helpers import COMMAND, TELOMERE, TEST_DATA, run
from playwright.sync_api import expect

import g4annot
from g4annot.web import app, service

GENOME = TEST_DATA / "genome.fa"


@pytest.fixture(scope="module")
def backend():
    return service.Service(None, None, 1)


@pytest.fixture
def client(backend, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    yield app.create_app(backend, ["localhost"]).test_client()
    assert list(tmp_path.iterdir()) == []


def test_answers_equal_the_command_line_s(client):
    query, options = (
        "na_mm=50&motifs=all&min_p=0.3",
        ["--na-mm", 50, "--motifs", "all", "--min-p", 0.3],
    )
    upload = (TEST_DATA / "genome.2bit").read_bytes()
    for kind in ("bed", "tsv", "report"):
        with client.post(f"/api/scan?{query}&format={kind}", data=upload) as answer:
            assert answer.data == run(GENOME, *options, f"--{kind}", "-").stdout
    table = g4annot.scan(GENOME, na_mm=50, motifs="all", min_p=0.3).to_pandas()
    answer = client.post(f"/api/scan?{query}", data=upload).json
    assert answer["motifs"] == table.to_dict("records")
    assert answer["records"] == [{"name": "chr20", "length": 60_000, "sequence": None}]
    curve = client.post("/api/tm?na_mm=50", data=TELOMERE).json["rows"]
    expected = [g4annot.predict_tm(TELOMERE, k_mm=k, na_mm=50)["tm_c"][0] for k in service.K_MM]
    assert [row["tm_c"] for row in curve] == expected


@pytest.mark.parametrize(
    ("query", "body", "headers", "status", "message"),
    [
        ("", ">p\nMEEPQSDPSV", {}, 400, "^the input: .*protein"),
        ("", "", {}, 400, "no sequence"),
        ("", str(GENOME), {}, 400, "not FASTA"),
        (f"genes={GENOME}", TELOMERE, {}, 400, "no setting 'genes'"),
        ("k_mm=-1", TELOMERE, {}, 400, "--k-mm must be between"),
        ("k_mm=lots", TELOMERE, {}, 400, "--k-mm must be a number"),
        ("format=hub", TELOMERE, {}, 400, "--format must be"),
        ("", gzip.compress(b"A" * 2_000_000), {}, 400, "over 1,000,000 bases"),
        ("", TELOMERE, {"Host": "example.org"}, 403, "--allow-host"),
        ("", TELOMERE, {"Origin": "http://localhost:1"}, 403, "other sites"),
        ("", TELOMERE, {"Origin": "null"}, 403, "other sites"),
    ],
    ids=range(11),
)
def test_refusals(client, monkeypatch, query, body, headers, status, message):
    monkeypatch.setattr(service, "MAX_BASES", 1_000_000)
    answer = client.post(f"/api/scan?{query}", data=body, headers=headers)
    assert answer.status_code == status
    assert re.search(message, answer.json["error"])


def test_large_jobs_do_not_block_a_small_one(client, backend, monkeypatch):
    meeting, large, real = Barrier(3, timeout=60), "A" * 300_000, backend.motifs

    def held(upload, query):
        if query:
            meeting.wait()
            meeting.wait()
        return real(upload, query)

    monkeypatch.setattr(backend, "motifs", held)
    with ThreadPoolExecutor(2) as pool:
        running = [pool.submit(client.post, "/api/scan?k_mm=1", data=large) for _ in range(2)]
        meeting.wait()
        statuses = [client.post("/api/scan", data=body).status_code for body in (TELOMERE, large)]
        meeting.wait()
    assert statuses + [job.result().status_code for job in running] == [200, 503, 200, 200]


@pytest.fixture(scope="module")
def address():
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE) as server:
        try:
            yield re.search(r"http://(127\.0\.0\.1:\d+)", server.stderr.readline().decode())[1]
        finally:
            server.terminate()


@pytest.mark.browser
def test_too_large_an_upload_is_refused_before_it_is_sent(address):
    connection = http.client.HTTPConnection(address, timeout=30)
    connection.request("POST", "/api/scan", headers={"Content-Length": str(app.MAX_UPLOAD + 1)})
    assert connection.getresponse().status == 413


@pytest.mark.browser
def test_the_page_by_keyboard(address):
    with new_page() as page:
        page.goto(f"http://{address}/")
        page.get_by_text("Try an example").press("Enter")
        expect(page.locator("#chosen img")).to_be_visible()
        assert column(page, "table", 1) == ["MYC_promoter_Pu27", "human_telomere"]
        assert page.locator(".letters .plus b").all_inner_texts()[-4:] == ["GGG"] * 4
        page.locator("tbody tr").first.focus()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        tm_c = g4annot.predict_tm(TELOMERE)["tm_c"][0]
        expect(page.locator("#chosen")).to_contain_text(f"Tm {tm_c} °C in 100 mM K+")
        keep_picture(page, "serve.png", full_page=True)
        page.set_viewport_size({"width": 360, "height": 700})
        keep_picture(page, "serve-narrow.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        name = "<img/src=x/onerror=alert(1)>"
        page.fill("#text", f">{name}\n{TELOMERE}")
        page.press("[name=na_mm]", "Enter")
        expect(page.locator("#records b").first).to_have_text(name)
        assert page.locator("img").count() == 1

        page.fill("#text", ">p\nMEEPQSDPSV")
        page.press("#run", "Enter")
        expect(page.get_by_role("alert")).to_contain_text("looks like protein")
        expect(page.locator("#results")).to_be_hidden()


@pytest.mark.browser
def test_a_file_is_sorted_and_downloaded(address):
    with new_page() as page:
        page.goto(f"http://{address}/")
        page.set_input_files("#file", TEST_DATA / "genome.2bit")
        page.click("#run")
        expect(page.get_by_role("status")).to_contain_text("122 in 60,000 bases")
        page.get_by_role("button", name="tm_c", exact=True).press("Enter")
        assert (
            list(map(float, column(page, "table", 10)))
            == sorted(g4annot.scan(GENOME)["tm_c"])[::-1]
        )
        keep_picture(page, "serve-file.png", full_page=True)
        with page.expect_download() as saved:
            page.get_by_role("button", name="BED").click()
        assert saved.value.path().read_bytes() == run(GENOME, "--bed", "-").stdout
