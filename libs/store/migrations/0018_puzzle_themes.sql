-- The themes that any puzzle has, each as its bit in `puzzles.themes`. No other is searched for.
CREATE TABLE puzzle_themes (
    theme BIGINT PRIMARY KEY
);

INSERT INTO puzzle_themes (theme)
WITH RECURSIVE bits (theme) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT theme * 2 FROM bits WHERE theme < 8388608)
SELECT theme FROM bits WHERE EXISTS (SELECT 1 FROM puzzles WHERE themes & theme <> 0);
