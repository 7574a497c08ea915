SELECT id FROM shop.visits WHERE day = @day;
