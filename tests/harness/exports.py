"""Writing the exports that importers read, and reading the Terraform that comes out."""

import json
import subprocess
from pathlib import Path
from typing import Any

from .places import REPOSITORY


def transfer(name: str, query: str, table: str = "", **fields: Any) -> dict[str, Any]:
    """A scheduled query as the REST API lists it. With a table, it replaces that one in `m`."""
    params = {"query": query, **fields.pop("params", {})}
    if table:
        params.setdefault("write_disposition", "WRITE_TRUNCATE")
        params["destination_table_name_template"] = table
    return {
        "name": f"projects/1234/locations/us/transferConfigs/{fields.pop('id', name)}",
        "displayName": name,
        "dataSourceId": "scheduled_query",
        "destinationDatasetId": "m",
        "schedule": "every day 06:00",
        "params": params,
        **fields,
    }


def read_hcl(path: Path) -> Any:
    """Each block by its type and labels, as tests/hcl/main.go describes it."""
    command = ["go", "run", "-buildvcs=false", ".", str(path)]
    folder = REPOSITORY / "tests" / "hcl"
    return json.loads(
        subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    )
