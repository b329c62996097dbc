"""Which sample of a VCF is the tumour, and what its calls say, in each caller's fields."""

import re
from typing import Any

from evitier.laboratory.files.tally import chosen_sample
from evitier.laboratory.statements.tokens import number_in

# In a barcode of The Cancer Genome Atlas, types 01 to 09 are tumours and 10 to 19 normal tissue.
_TUMOUR = re.compile(r"tumou?r|(?:^|[-_.\d])T\d?$|-0\d[A-Z]-\d\d[A-Z]\b", re.IGNORECASE)
_NORMAL = re.compile(r"normal|germline|control|blood|(?:^|[-_.\d])N\d?$|-1\d[A-Z]-\d\d[A-Z]\b", re.IGNORECASE)
_FREQUENCIES = ("AF", "VAF", "VF", "FA", "FREQ")
_LEAST_CARRIER_FREQUENCY = 0.25


def tumour_and_normal(file: str, header: Any, sample: str | None) -> tuple[str | None, str | None]:
    """The names of the sample to read, and of its matched normal if the file has one."""
    names = list(header.samples.names)
    tumours, normals = (
        [line.value for line in header.lines if line.key == key and line.value in names]
        for key in ("tumor_sample", "normal_sample")
    )
    sample = sample or (tumours[0] if len(tumours) == 1 else None)
    normals = normals or [name for name in names if _NORMAL.search(name) and not _TUMOUR.search(name)]
    if len(normals) != 1 or len(names) == 1:
        tumour = chosen_sample(file, names, sample)
        others = [name for name in names if name != tumour]
        is_pair = len(names) == 2 and _TUMOUR.search(tumour or "") and not _TUMOUR.search(others[0])
        return tumour, others[0] if is_pair else None
    return chosen_sample(file, [name for name in names if name != normals[0]], sample), normals[0]


def carries(call: dict[str, Any], record: Any, allele: int) -> bool | None:
    """Whether a sample has an allele, by its genotype or else by its reads. None if nothing says."""
    if (genotype := call.get("GT")) and genotype != ".":
        return str(allele) in re.split("[/|]", genotype)
    frequency = allele_frequency(call, record, allele)
    if frequency is None:
        return False if "GT" in call else None
    return False if frequency == 0 else True if frequency >= _LEAST_CARRIER_FREQUENCY else None


def allele_frequency(call: dict[str, Any], record: Any, allele: int) -> float | None:
    if f"{record.REF}U" in call:  # Strelka's substitutions
        bases = [record.REF, *(each.serialize() for each in record.ALT)]
        call = {"AD": [next(iter(_numbers(call.get(f"{base}U"))), None) for base in bases]}
    if (frequency := stated_frequency(call, allele)) is not None:
        return frequency
    # INFO's AF counts the samples' alleles, so it is a fraction of reads only in a file without samples.
    for key in ("VAF", "TVAF", *["AF"] * (not call)):
        if (stated := _numbers(record.INFO.get(key))[allele - 1 : allele]) and "AN" not in record.INFO:
            return stated[0] or None
    return None


def stated_frequency(call: dict[str, Any], allele: int) -> float | None:
    """By a sample's own fields. Beside a genotype with the allele, 0 counts only if reads show it."""
    for key in _FREQUENCIES:
        if key in call and (stated := _numbers(call[key])[allele - 1 : allele]) and stated[0]:
            is_percent = "%" in str(call[key]) or stated[0] > 1
            return round(stated[0] / 100 if is_percent else stated[0], 6)
    depths = _numbers(call.get("AD"))
    if "AO" in call:  # FreeBayes, Ion Torrent
        depths = _numbers(call.get("RO")) + _numbers(call["AO"])
    elif "TIR" in call:  # Strelka's indels
        depths = _numbers(call.get("TAR"))[:1] + _numbers(call["TIR"])[:1]
    elif "RD" in call and len(depths) == 1:  # VarScan
        depths = _numbers(call["RD"]) + depths
    if len(depths) > allele and (total := sum(depth or 0 for depth in depths)):
        return round((depths[allele] or 0) / total, 6)
    is_zero = any(_numbers(call.get(key))[allele - 1 : allele] == [0] for key in _FREQUENCIES)
    return 0 if is_zero and str(allele) not in re.split("[/|]", call.get("GT") or "") else None


def _numbers(field: Any) -> list[float | None]:
    values = field.split(",") if isinstance(field, str) else field if isinstance(field, list) else [field]
    return [] if field is None else [number_in(each) if isinstance(each, str) else each for each in values]
