CREATE OR REPLACE TABLE shop.totals AS SELECT id FROM shop.totals;
