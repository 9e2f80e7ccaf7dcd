"""A web page on this machine: paste sequences or drop a file, and see the motifs and their Tm.

g4annot serve
"""

from argparse import Namespace

from g4annot.cli.options import Parser, add_model_option
from g4annot.errors import missing_extra
from g4annot.settings.common import require_range


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--host", metavar="ADDRESS", default="127.0.0.1", help="to listen on (default: 127.0.0.1)"
    )
    parser.add_argument(
        "--port", type=int, metavar="N", default=8044, help="0 for any (default: 8044)"
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name to answer to",
    )
    add_model_option(parser, "score")
    add_model_option(parser, "tm")


def run(options: Namespace) -> None:
    require_range("port", options.port, 0, 65535)
    from importlib.util import find_spec

    if not (find_spec("flask") and find_spec("waitress")):
        raise missing_extra("serve", "Flask and Waitress", "web")
    from g4annot.web.app import serve
    from g4annot.web.service import Service

    service = Service(options.score_model, options.tm_model, options.threads)
    serve(service, options.host, options.port, options.allow_host)
