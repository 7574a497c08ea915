-- Run by hand, now and then.
SELECT trip_id, ended_at - started_at AS duration
FROM `{{ params.project }}.staging.trips`
ORDER BY duration DESC
LIMIT 20
