"""A small project with something for each part of the review page."""

from typing import Any

PROJECT = {
    "daily.sql": "SELECT id, CURRENT_DATE() AS day FROM stage.orders",
    "export.sql": "EXPORT DATA OPTIONS (uri = 'gs://b/*.csv') AS SELECT 1 AS x",
    "keyed.sql": "SELECT 1 AS id",
    "orders.sql": """-- Größe 😀 first.
CREATE OR REPLACE TABLE stage.orders AS SELECT
  id,
  'größe' AS label, '${x}' AS price
FROM {{ raw }}.orders;

DELETE FROM stage.orders WHERE id < 0;
""",
    "purge.sql": "DELETE FROM landing.events WHERE TRUE",
    "shards.sql": "CREATE OR REPLACE VIEW mart.shards AS SELECT id FROM `stage.ord*`",
    "stray.sql": "SELECT 1 AS one;\nSELECT 2 AS two;",
}

OPTIONS: dict[str, Any] = {
    "resolve-targets": True,
    "templates": ["jinja"],
    "vars": {"raw": "landing"},
    "tasks": [
        {
            "path": "daily.sql",
            "table": "mart.daily",
            "type": "incremental",
            "after": ["keyed.sql"],
            "schedule": "0 3 * * *",
            "time-zone": "Europe/Berlin",
        },
        {"path": "keyed.sql", "table": "mart.keyed", "type": "incremental", "unique-key": ["id"]},
    ],
}
