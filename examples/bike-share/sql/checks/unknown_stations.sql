-- The run fails when this gives a row.
SELECT DISTINCT t.start_station_id
FROM `{{ params.project }}.staging.trips` AS t
LEFT JOIN `{{ params.project }}.staging.stations` AS s ON s.station_id = t.start_station_id
WHERE s.station_id IS NULL
