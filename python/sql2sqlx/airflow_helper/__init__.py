"""Loads a folder of DAGs with the user's own Airflow, and describes their BigQuery tasks.

The `sources` plugin runs this in the Python that has Airflow, version 3.9 or later. What the two
say is in plugins/sources/airflow/protocol.md.
"""
