"""The change in each figure between two runs of `evals.accuracy`, with a paired bootstrap."""

import argparse
import json
from pathlib import Path

from evals.statistics import differences, table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    arguments = parser.parse_args()
    before, after = (
        json.loads(p.read_text("utf-8"))["rows"] for p in (arguments.before, arguments.after)
    )
    print(
        table(
            {name: differences(before[name], after[name]) for name in after if name in before}, "+"
        )
    )


if __name__ == "__main__":
    main()
