CREATE TABLE IF NOT EXISTS reports.segment_history (counted_on DATE, segment STRING, customers INT64)
PARTITION BY counted_on;

INSERT INTO reports.segment_history (counted_on, segment, customers)
SELECT CURRENT_DATE(), segment, COUNT(*)
FROM marts.customer_value
GROUP BY segment;
