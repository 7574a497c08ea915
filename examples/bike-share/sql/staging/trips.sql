-- Docks report a trip again when they lose their connection.
SELECT trip_id, bike_id, start_station_id, started_at, ended_at
FROM `{{ params.project }}.{{ params.raw_dataset }}.dock_events`
WHERE ended_at > started_at
QUALIFY ROW_NUMBER() OVER (PARTITION BY trip_id ORDER BY received_at) = 1
