CREATE OR REPLACE TABLE core.sales
PARTITION BY sold_on
CLUSTER BY isbn, customer_id
OPTIONS (description = "One row for each line of each paid order", labels = [("team", "finance")])
AS
SELECT
  o.order_id,
  o.customer_id,
  DATE(o.placed_at, 'Europe/Berlin') AS sold_on,
  l.isbn,
  l.quantity,
  core.net_amount(l.quantity, l.price_cents, l.discount) AS revenue
FROM staging.orders AS o
JOIN staging.order_lines AS l USING (order_id)
WHERE o.status IN ('paid', 'shipped');

-- Refunded orders never count as sales.
DELETE FROM core.sales
WHERE order_id IN (SELECT order_id FROM raw.refunds);
