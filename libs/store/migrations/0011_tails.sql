-- From this row of this run on, the journal has events of the partition that are nowhere else.
CREATE TABLE tails (
    partition_id BIGINT  NOT NULL,
    run          id_text NOT NULL,
    from_number  BIGINT  NOT NULL,
    PRIMARY KEY (partition_id, run)
) /* WITHOUT ROWID */;
