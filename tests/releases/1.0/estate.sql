CREATE TABLE {{ mart }}.orders CLUSTER BY id AS SELECT id, amount FROM raw.orders;
INSERT {{ mart }}.orders SELECT id, amount FROM raw.late WHERE day = @day;
CREATE OR REPLACE VIEW {{ mart }}.large AS SELECT orders.id FROM {{ mart }}.orders WHERE amount > 9;
