SELECT station_id, INITCAP(name) AS name, district, docks
FROM `{{ params.project }}.{{ params.raw_dataset }}.station_register`
WHERE city = '{{ params.city }}'
