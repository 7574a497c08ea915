-- What the shop keeps of a line: prices are stored in cents, discounts as a fraction.
CREATE OR REPLACE FUNCTION core.net_amount(quantity INT64, price_cents INT64, discount NUMERIC)
RETURNS NUMERIC AS (
  ROUND(quantity * price_cents * (1 - IFNULL(discount, 0)) / 100, 2)
);
