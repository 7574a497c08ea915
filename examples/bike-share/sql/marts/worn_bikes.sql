DROP TABLE IF EXISTS `{{ params.project }}.marts.worn_bikes`;

CREATE TABLE `{{ params.project }}.marts.worn_bikes` AS
SELECT bike_id, COUNT(*) AS trips
FROM `{{ params.project }}.staging.trips`
GROUP BY bike_id
HAVING trips > {{ params.service_interval }};
