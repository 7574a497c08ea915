CREATE TABLE IF NOT EXISTS {{ mart }}.orders (id INT64, amount NUMERIC) CLUSTER BY id;
INSERT {{ mart }}.orders SELECT id, amount FROM raw.late WHERE day = @run_date;
CREATE OR REPLACE VIEW {{ mart }}.large AS SELECT id FROM {{ mart }}.orders WHERE amount > 9;
