INSERT INTO shop.visits (id) SELECT id FROM visit_log;
