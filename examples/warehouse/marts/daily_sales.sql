-- Revenue by day and genre, for the trading dashboard.
CREATE OR REPLACE TABLE marts.daily_sales
PARTITION BY sold_on
OPTIONS (description = "Revenue by day and genre")
AS
SELECT
  s.sold_on,
  IFNULL(b.genre, 'unknown') AS genre,
  COUNT(DISTINCT s.order_id) AS orders,
  SUM(s.revenue) AS revenue
FROM core.sales AS s
LEFT JOIN core.books AS b ON b.isbn = s.isbn
GROUP BY 1, 2;
