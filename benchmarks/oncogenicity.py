"""CPU time to judge fictional missense changes of the panel genes, each with a claim on it.

python benchmarks/oncogenicity.py
"""

import random
import time

from evitier.evidence.alteration import Alteration
from evitier.evidence.claim import Claim, Trust
from evitier.laboratory.oncogenicity import judge
from evitier.lexicon.variants import parse
from evitier.lexicon.variants.tables import table


def names(count, seed):
    generator, rows = random.Random(seed), [row for row in table("transcripts") if row["protein"]]
    for row in generator.choices(rows, k=count):
        at = generator.randrange(1, len(row["protein"]))
        yield f"{row['gene']} {row['protein'][at].replace('X', 'A')}{at + 1}W"


if __name__ == "__main__":
    for count in (500, 5000):
        alterations = [Alteration(variant=parse(name)) for name in names(count, count)]
        fields = {
            "source": "own",
            "trust": Trust.CURATED,
            "significance": "resistance",
            "level": "C",
            "grade": "C",
        }
        claims = [Claim(profile=each.name, **fields) for each in alterations]
        start = time.process_time()
        judge(alterations, claims)
        print(f"{count} variants: {time.process_time() - start:.3f} s of CPU")
