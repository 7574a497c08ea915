"""Says what BigQuery's operators would do, in the terms of a job's configuration."""

from __future__ import annotations

import ast
import datetime
import itertools
import json
import re
from typing import Any

from .symbols import Unfollowable, has_marks, spell

Record = dict[str, Any]

LEGACY_SYNTAX = re.compile(
    r"(FROM|JOIN)\s+\[|FROM\s+[\w.:-]+\s*,\s*[\w:-]+\.|\)\s*,\s*\(\s*SELECT\b"
    r"|\b(TABLE_DATE_RANGE|TABLE_QUERY|FLATTEN)\s*\(|\bWITHIN\s+RECORD\b|\b(JOIN|GROUP)\s+EACH\b",
    re.IGNORECASE,
)
UNSUPPORTED = ("tableDefinitions", "connectionProperties", "userDefinedFunctionResources")
QUERY_OPERATORS = {"BigQueryExecuteQueryOperator", "BigQueryOperator", "BigQueryCheckOperator"}


def field(record: Any, *path: str) -> Any:
    """BigQuery takes time_partitioning for timePartitioning."""
    for name in path:
        keys = (
            {str(key).replace("_", "").lower(): key for key in record}
            if isinstance(record, dict)
            else {}
        )
        record = record[keys[name.lower()]] if name.lower() in keys else None
    return record


def class_names(task: Any) -> set[str]:
    kind = task.operator_class if is_mapped(task) else type(task)
    return {base.__name__ for base in getattr(kind, "__mro__", ())}


def is_mapped(task: Any) -> bool:
    return hasattr(task, "partial_kwargs")


def list_arguments(task: Any) -> list[Record]:
    """Those of each instance of a task. There are none if only a run knows how many there are."""
    if not is_mapped(task):
        return [vars(task)]
    mapped = task.expand_input.value
    if isinstance(mapped, dict) and all(isinstance(values, list) for values in mapped.values()):
        mapped = [dict(zip(mapped, values)) for values in itertools.product(*mapped.values())]  # noqa: B905
    is_literal = isinstance(mapped, list) and all(isinstance(each, dict) for each in mapped)
    return [{**task.partial_kwargs, **each} for each in mapped] if is_literal else []


def table_reference(name: str) -> Record:
    """Operators take project:dataset.table too."""
    parts = re.split(r"[.:](?![^{]*\}\})", name)
    return {
        "projectId": ".".join(parts[:-2]),
        "datasetId": "".join(parts[-2:-1]),
        "tableId": parts[-1],
    }


def configurations_of(task: Any, arguments: Record) -> list[Any]:
    """The jobs that one instance would start, before their templates are rendered."""
    names = class_names(task)
    if "BigQueryInsertJobOperator" in names:
        return [arguments["configuration"]]
    loaded = arguments.get("destination_project_dataset_table")
    if isinstance(loaded, str):
        return [{"load": {"destinationTable": loaded}}]
    if not names & QUERY_OPERATORS:
        return []
    query = {
        "useLegacySql": arguments.get("use_legacy_sql", True),
        "destinationTable": arguments.get("destination_dataset_table"),
        "writeDisposition": arguments.get("write_disposition"),
        "timePartitioning": arguments.get("time_partitioning"),
        "clustering": {"fields": arguments.get("cluster_fields")},
        "queryParameters": arguments.get("query_params"),
        "destinationEncryptionConfiguration": arguments.get("encryption_configuration"),
        "userDefinedFunctionResources": arguments.get("udf_config"),
        **(field(arguments.get("api_resource_configs"), "query") or {}),
    }
    statements = arguments["sql"] if isinstance(arguments["sql"], list) else [arguments["sql"]]
    return [{"query": {**query, "query": sql}} for sql in statements]


def as_structure(rendered: Any) -> Any:
    """A template may give a whole configuration."""
    if not isinstance(rendered, str):
        return rendered
    try:
        return json.loads(rendered)
    except ValueError:
        return ast.literal_eval(rendered)


def type_sql(kind: Record) -> str:
    name = str(field(kind, "type")).upper()
    if name == "ARRAY":
        return f"ARRAY<{type_sql(field(kind, 'arrayType'))}>"
    if name == "STRUCT":
        fields = [
            f"`{member['name']}` {type_sql(member['type'])}"
            for member in field(kind, "structTypes")
        ]
        return f"STRUCT<{', '.join(fields)}>"
    return {"INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL"}.get(name, name)


def value_sql(kind: Record, given: Record) -> str:
    name = type_sql(kind)
    if name.startswith("ARRAY"):
        items = [
            value_sql(field(kind, "arrayType"), item) for item in field(given, "arrayValues") or []
        ]
        return f"{name}[{', '.join(items)}]"
    if name.startswith("STRUCT"):
        values = field(given, "structValues")
        members = [
            value_sql(member["type"], values[member["name"]])
            for member in field(kind, "structTypes")
        ]
        return f"{name}({', '.join(members)})"
    value = field(given, "value")
    if value is None:
        return f"CAST(NULL AS {name})"
    text = str(value)
    literal = json.dumps(text, ensure_ascii=False)
    if name == "INT64" and text.isdigit() or name == "BOOL" and text.lower() in ("true", "false"):
        return text.upper()
    if name in ("DATE", "DATETIME", "TIME", "TIMESTAMP", "NUMERIC", "BIGNUMERIC", "JSON"):
        return f"{name} {literal}"
    if name in ("BYTES", "GEOGRAPHY"):
        return f"{'FROM_BASE64' if name == 'BYTES' else 'ST_GEOGFROMTEXT'}({literal})"
    return literal if name == "STRING" and not has_marks(text) else f"CAST({literal} AS {name})"


def describe_parameters(query: Record) -> dict[str, str]:
    parameters = field(query, "queryParameters") or []
    if not all(field(each, "name") for each in parameters):
        raise Unfollowable("its query parameters have no names")
    return {
        field(each, "name"): spell(
            value_sql(field(each, "parameterType"), field(each, "parameterValue"))
        )
        for each in parameters
    }


def describe_table(reference: Any, project: str) -> Record:
    reference = table_reference(reference) if isinstance(reference, str) else reference
    parts = {
        name: spell(field(reference, name) or "") for name in ("projectId", "datasetId", "tableId")
    }
    return {**parts, "projectId": parts["projectId"] or project}


def check_dialect(query: Record, record: Record) -> None:
    """Legacy SQL is the default of the API and of the operators, and much SQL is valid in both."""
    is_legacy = str(field(query, "useLegacySql")).lower() != "false"
    if not is_legacy or re.match(r"\s*#\s*(standard|legacy)SQL", record["sql"], re.IGNORECASE):
        return
    if LEGACY_SYNTAX.search(record["sql"]):
        record["sql"] = "#legacySQL\n" + record["sql"]
    else:
        record["differences"].append(
            "it ran as legacy SQL, since use_legacy_sql is not false, and is now GoogleSQL"
        )


def check_for_frozen_date(record: Record) -> None:
    today = datetime.datetime.now(datetime.timezone.utc).date()
    days = [today + datetime.timedelta(days=days) for days in (-1, 0)]
    text = f"{record['sql']} {record.get('destinationTable')} {record['parameters']}"
    if any(day.strftime(form) in text for day in days for form in ("%Y-%m-%d", "%Y%m%d")):
        record["differences"].append(
            "it holds the date of today or yesterday; "
            "if the DAG takes that from the clock, it no longer changes"
        )


def describe_query(query: Record, project: str) -> Record:
    """The job's own fields, for a query whose templates are rendered."""
    default = field(query, "defaultDataset")
    record: Record = {
        "sql": spell(field(query, "query")),
        "parameters": describe_parameters(query),
        "project": spell(field(default, "projectId") or "") or project,
        "dataset": spell(field(default, "datasetId") or ""),
        "differences": [],
    }
    if field(query, "destinationTable"):
        record["destinationTable"] = describe_table(field(query, "destinationTable"), project)
        for name in (
            "writeDisposition",
            "timePartitioning",
            "rangePartitioning",
            "clustering",
            "destinationEncryptionConfiguration",
        ):
            record[name] = field(query, name)
    for name in UNSUPPORTED:
        if field(query, name):
            record["differences"].append(
                f"it is disabled, since an action cannot have the job's {name}"
            )
            record["disabled"] = True
    check_dialect(query, record)
    check_for_frozen_date(record)
    return record
