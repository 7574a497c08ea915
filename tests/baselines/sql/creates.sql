CREATE TABLE shop.carts (id INT64);
CREATE TABLE shop.coupons (id INT64);
