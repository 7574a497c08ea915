CREATE TABLE IF NOT EXISTS core.books (
  isbn STRING NOT NULL,
  title STRING,
  genre STRING
);

-- The catalogue feed holds only what changed since yesterday.
MERGE core.books AS book
USING (SELECT isbn, title, genre FROM raw.catalogue_changes) AS change
ON book.isbn = change.isbn
WHEN MATCHED THEN
  UPDATE SET title = change.title, genre = change.genre
WHEN NOT MATCHED THEN
  INSERT (isbn, title, genre) VALUES (change.isbn, change.title, change.genre);
