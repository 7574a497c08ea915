CREATE OR REPLACE VIEW staging.customers
OPTIONS (description = "The latest record of each customer")
AS
SELECT
  id AS customer_id,
  LOWER(TRIM(email)) AS email,
  -- Postcodes arrive as free text; keep the ones that match \d{5}.
  REGEXP_EXTRACT(postcode, r'\d{5}') AS postcode,
  UPPER(country) AS country,
  DATE(created_at) AS joined_on
FROM raw.customers
QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY updated_at DESC) = 1;
