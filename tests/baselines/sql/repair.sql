UPDATE shop.visits SET id = 0 WHERE id < 0;
