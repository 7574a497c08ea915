CREATE OR REPLACE TABLE marts.customer_value
CLUSTER BY country
AS
WITH spending AS (
  SELECT customer_id, SUM(revenue) AS lifetime_revenue, MAX(sold_on) AS last_order_on
  FROM core.sales
  GROUP BY customer_id
)
SELECT
  c.* EXCEPT (email, postcode),
  IFNULL(spending.lifetime_revenue, 0) AS lifetime_revenue,
  CASE
    WHEN spending.last_order_on IS NULL THEN 'prospect'
    WHEN spending.last_order_on < DATE_SUB(CURRENT_DATE(), INTERVAL 1 YEAR) THEN 'lapsed'
    ELSE 'active'
  END AS segment
FROM staging.customers AS c
LEFT JOIN spending USING (customer_id);
