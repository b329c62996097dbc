"""What a laboratory observed in a patient."""

from dataclasses import dataclass
from typing import Literal

from evitier.lexicon.variants import Variant

ResultStatus = Literal["present", "absent", "not assessed", "filtered"]
Oncogenicity = Literal["oncogenic", "likely oncogenic", "uncertain", "likely benign", "benign"]


@dataclass(frozen=True, kw_only=True)
class Alteration:
    """One result. A wild type and a stable microsatellite are results that are `present`."""

    variant: Variant
    """Its genes, kind and change. An `absent` one names what was looked for, such as `v::ALK Fusion`."""
    status: ResultStatus = "present"
    value: str = ""
    """What was measured, such as `14.2 mut/Mb`, `IHC 2+, ISH negative` or `12 copies`."""
    cutoff: str = ""
    """The threshold by which evitier named the value, such as `10 mut/Mb or more is high`."""
    germline: bool = False
    allele_frequency: float | None = None
    """From 0 to 1."""
    population_frequency: float | None = None
    reported_class: Oncogenicity | None = None
    """The laboratory's own judgement."""
    oncogenicity: Oncogenicity | None = None
    """None for a marker, and until `laboratory.oncogenicity` has judged it."""
    basis: str = ""
    """Why, in a few words, such as `hotspot`; for an overruled one, the user's reason."""
    overruled: bool = False
    flags: tuple[str, ...] = ()
    """What a reader should know, such as a low allele frequency or the name that the laboratory used."""
    line: str = ""
    """The typed line, or the file's place, that it came from. It never holds a patient's name."""

    @property
    def name(self) -> str:
        return self.variant.name

    @property
    def is_driver(self) -> bool:
        return self.status == "present" and self.oncogenicity in ("oncogenic", "likely oncogenic")

    @property
    def matches_classes(self) -> bool:
        """Whether evidence on a class, such as an exon, may match: drivers, wild types and markers."""
        return self.is_driver or (self.status == "present" and self.oncogenicity is None)
