"""Write one bigWig: `bigwig_worker.py HEADER.json TRACK.f8 OUT`.

It is a process of its own because pyBigWig holds the interpreter lock while it builds zoom levels,
which is a quarter of a genome's work.
"""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pyBigWig

_MAGIC = (0x888FFC26).to_bytes(4, sys.byteorder)


def write(header: Path, track: Path, out: Path) -> None:
    sizes = [(name, size) for name, size in json.loads(header.read_text())]
    chrom, start, end, value = np.fromfile(track).reshape(4, -1)
    file = pyBigWig.open(str(out), "w")
    file.addHeader(sizes)
    file.addEntries(
        [sizes[i][0] for i in chrom.astype(int).tolist()],
        start.astype(int).tolist(),
        ends=end.astype(int).tolist(),
        values=value.tolist(),
        validate=False,  # It would look each interval's name up in a list of all sequences.
    )
    file.close()
    # pyBigWig does not report a failure in close(), but then it leaves off the closing mark.
    with out.open("rb") as written:
        written.seek(-len(_MAGIC), os.SEEK_END)
        if written.read() != _MAGIC:
            sys.exit("the file was cut short")


if __name__ == "__main__":
    write(*map(Path, sys.argv[1:]))
