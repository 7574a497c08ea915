SELECT * FROM {{ dataset }}.orders
