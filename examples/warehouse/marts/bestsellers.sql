DECLARE window_start DATE DEFAULT DATE_SUB(CURRENT_DATE(), INTERVAL 28 DAY);

CREATE OR REPLACE TABLE marts.bestsellers AS
SELECT b.title, b.genre, SUM(s.quantity) AS copies
FROM core.sales AS s
JOIN core.books AS b USING (isbn)
WHERE s.sold_on >= window_start
GROUP BY b.title, b.genre
QUALIFY RANK() OVER (PARTITION BY b.genre ORDER BY SUM(s.quantity) DESC) <= 10;
