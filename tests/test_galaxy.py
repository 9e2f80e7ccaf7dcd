"""The Galaxy tools against the command line, with no server. scripts/galaxy-test has a real one."""

import re
import subprocess
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import pytest
from galaxy.tool_util.lint import get_lint_context_for_tool_source
from galaxy.tool_util.parser import get_tool_source

import g4annot
from g4annot.cli.options import Parser
from g4annot.settings.analysis import NullSettings
from g4annot.settings.scan import GeneSettings, Outputs, ScanSettings, Search

ROOT = Path(__file__).parents[1]
TOOLS = {"scan": ROOT / "tool.xml"} | {
    name: ROOT / f"galaxy/{name}.xml" for name in ("tm", "promoters", "enrich", "variants")
}
DEFAULTS = asdict(Search()) | asdict(GeneSettings()) | asdict(Outputs()) | asdict(NullSettings())
DEFAULTS["ucsc_names"] = ScanSettings.ucsc_names


@pytest.mark.parametrize("command", TOOLS)
def test_a_tool_is_valid_and_agrees_with_its_command(command):
    source = get_tool_source(str(TOOLS[command]))
    messages = get_lint_context_for_tool_source(source).message_list
    assert [m.message for m in messages if m.level in ("warning", "error")] == []
    assert source.parse_version().startswith(f"{g4annot.__version__}+galaxy")

    parser = Parser(command, "")
    import_module(f"g4annot.cli.{command}").add_arguments(parser)
    options, line = set(re.findall(r"--[\w-]+", parser.format_help())), source.parse_command()
    assert set(re.findall(r"--\w[\w-]*\w(?=[ =\n])", line)) <= options
    for param in source.root.iterfind("inputs//param[@argument]"):
        assert param.get("argument") in options
        name, kind = param.get("argument")[2:].replace("-", "_"), param.get("type")
        chosen = param.find("option[@selected]") if kind == "select" else param
        assert chosen.get("value", "False" if kind == "boolean" else "None") == str(
            DEFAULTS.get(name)
        )
        if kind in ("integer", "float"):
            assert {"min", "max"} <= set(param.attrib)
        elif kind != "boolean":
            assert re.search(rf"'\$(\w+\.)?{name}'", line)


def test_tables_of_columns_are_up_to_date(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/write-reference", tmp_path], check=True)
    for name in ("docs/columns.md", "docs/commands.md", "galaxy/columns.xml"):
        assert (tmp_path / name).read_bytes() == (ROOT / name).read_bytes()


def test_other_files_have_the_version():
    for name in ("galaxy/conda/meta.yaml", "galaxy/workflows/promoters.gxwf.yml", "CITATION.cff"):
        versions = re.findall(r"^ *(?:tool_)?version: (\d[\d.]+)", (ROOT / name).read_text(), re.M)
        assert set(versions) == {g4annot.__version__}
