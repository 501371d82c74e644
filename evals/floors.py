"""Fail if a run of `evals.accuracy` on the whole corpus has a figure under its floor."""

import argparse
import json
from pathlib import Path

# Each is 0.01 to 0.02 under the figure in docs/accuracy.md, or one disease under it for P@1.
FLOORS = {
    ("sentences", "P"): 0.84,
    ("sentences", "R"): 0.71,
    ("purpura_original", "P@1"): 0.47,
    ("purpura_extended", "P@1"): 0.53,
    ("common", "P@5"): 0.42,
    ("common", "distinctive"): 0.27,
    ("rare", "P@10"): 0.36,
    ("textbook", "R"): 0.66,
}


def check(run: Path) -> bool:
    figures, holds = json.loads(run.read_text("utf-8"))["figures"], True
    for (name, figure), floor in FLOORS.items():
        value, *_ = figures[name][figure]
        holds &= value >= floor
        print(f"{name} {figure}: {value:.3f}, {'holds' if value >= floor else 'UNDER'} {floor:.2f}")
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="The JSON file that evals.accuracy wrote.")
    raise SystemExit(0 if check(parser.parse_args().run) else 1)


if __name__ == "__main__":
    main()
