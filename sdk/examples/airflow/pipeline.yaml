extends: convert
plugins:
  - {library: airflow, abi: 1}
stages:
  - airflow.emit
  - {remove: dataform.emit}
  - {remove: dataform.verify}
