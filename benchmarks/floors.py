"""Fail if a ready model falls below its floor on development data: python benchmarks/floors.py"""

import argparse
import sys
from pathlib import Path

import gogi

ENGLISH = "en/raganato/semeval2007.data.xml", "en/raganato/semeval2007.gold.key.txt"
JAPANESE = "ja/prose-dev.jsonl", None

# Each is about a point and a half below the model's score, since int8 arithmetic differs between processors.
FLOORS = {
    "en": (ENGLISH, 73.4),
    "en-fast": (ENGLISH, 66.9),
    "ja": (JAPANESE, 88.3),
    "ja-fast": (JAPANESE, 87.0),
}


def holds(data: Path, model: str) -> bool:
    (gold, key), floor = FLOORS[model]
    result = gogi.evaluate(gogi.load(model), data / gold, key=data / key if key else None)
    print(f"{model:<8} {result.f1:.1f} (floor {floor}, first sense {result.overall.baseline:.1f})")
    return result.f1 >= floor


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    if fallen := [model for model in FLOORS if not holds(data, model)]:
        sys.exit(f"Below the floor: {', '.join(fallen)}")
