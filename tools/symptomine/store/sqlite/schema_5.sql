-- What format 5 added to each claim. A new index and a migrated one both get it.

ALTER TABLE associations ADD COLUMN describes INTEGER NOT NULL DEFAULT 1;
ALTER TABLE associations ADD COLUMN groups INTEGER NOT NULL DEFAULT 0;
ALTER TABLE associations ADD COLUMN stage TEXT NOT NULL DEFAULT '';
ALTER TABLE associations ADD COLUMN treatment_start INTEGER NOT NULL DEFAULT 0;
ALTER TABLE associations ADD COLUMN treatment_end INTEGER NOT NULL DEFAULT 0;

ALTER TABLE citations ADD COLUMN describes INTEGER NOT NULL DEFAULT 1;
ALTER TABLE citations ADD COLUMN groups INTEGER NOT NULL DEFAULT 0;
ALTER TABLE citations ADD COLUMN stage TEXT NOT NULL DEFAULT '';
ALTER TABLE citations ADD COLUMN treatment_start INTEGER NOT NULL DEFAULT 0;
ALTER TABLE citations ADD COLUMN treatment_end INTEGER NOT NULL DEFAULT 0;
