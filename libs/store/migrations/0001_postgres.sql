-- Ids are compared byte by byte, whatever the database's locale. SQLite takes the same name to mean text.
CREATE DOMAIN id_text AS TEXT COLLATE "C";
