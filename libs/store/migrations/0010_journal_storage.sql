-- Rows live for a minute, so compressing them, or moving them out of line, costs more than it saves.
ALTER TABLE journal ALTER games SET STORAGE EXTERNAL, ALTER body SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);
