"""What both training commands take."""

import argparse
import logging
from pathlib import Path


def training_parser(module: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"python -m {module}", description=description)
    parser.add_argument("tables", type=Path, help="the folder of labelled tables")
    parser.add_argument("model", type=Path, help="the model folder to write")
    parser.add_argument("--work", type=Path, default=Path("training-work"), help="takes up to 9 GB")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=2)
    return parser


def begin(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Parses the arguments, starts the log and makes the work folder."""
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("subloc").setLevel(logging.INFO)
    arguments.work.mkdir(parents=True, exist_ok=True)
    return arguments
