CREATE OR REPLACE VIEW staging.orders AS
SELECT id AS order_id, customer_id, placed_at, status, items
FROM raw.orders
WHERE NOT is_test;  # the checkout's health check places an order every minute

CREATE OR REPLACE VIEW staging.order_lines AS
SELECT orders.order_id, line.isbn, line.quantity, line.price_cents, line.discount
FROM staging.orders, orders.items AS line;
