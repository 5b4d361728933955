"""Prints pip's constraints for the oldest series of each dependency, such as pandas==2.2.*."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for dependency in project["dependencies"]:
    print(f"{dependency.replace('>=', '==')}.*")
