SELECT s.district, d.day, SUM(d.trips) / SUM(s.docks) AS trips_per_dock
FROM `{{ params.project }}.marts.station_days` AS d
JOIN `{{ params.project }}.staging.stations` AS s USING (station_id)
GROUP BY s.district, d.day
