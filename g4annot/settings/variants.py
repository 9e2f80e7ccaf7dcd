"""Settings of `variants`."""

from dataclasses import astuple, dataclass

from g4annot.errors import UsageError
from g4annot.settings.common import StrPath


@dataclass(frozen=True)
class VariantOutputs:
    tsv: StrPath | None = None
    out_vcf: StrPath | None = None
    summary: StrPath | None = None

    def __post_init__(self) -> None:
        if "" in astuple(self):
            raise UsageError("an output's name is empty; is a shell variable not set?")
        if str(self.out_vcf).endswith(".bcf"):
            raise UsageError("--out-vcf writes text; name it .vcf or .vcf.gz")
