-- Runs every morning for the day before, and replaces that day's partition.
CREATE TEMP FUNCTION minutes(started TIMESTAMP, ended TIMESTAMP) AS (
  TIMESTAMP_DIFF(ended, started, SECOND) / 60
);

SELECT
  DATE(started_at) AS day,
  start_station_id AS station_id,
  COUNT(*) AS trips,
  AVG(minutes(started_at, ended_at)) AS mean_minutes
FROM `{{ params.project }}.staging.trips`
WHERE DATE(started_at) = @run_date
GROUP BY day, station_id
