"""Settings of `variants`."""

from dataclasses import astuple, dataclass

from g4annot.errors import UsageError
from g4annot.settings.common import StrPath, require_named


@dataclass(frozen=True)
class VariantOutputs:
    tsv: StrPath | None = None
    out_vcf: StrPath | None = None
    summary: StrPath | None = None

    def __post_init__(self) -> None:
        require_named(astuple(self))
        if str(self.out_vcf).endswith(".bcf"):
            raise UsageError("--out-vcf writes text; name it .vcf or .vcf.gz")
