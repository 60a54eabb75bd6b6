-- One `dataset add`: a request to make a version of a folder.
create table dataset_import (
    id          text primary key,
    name        text        not null,
    source      text        not null,
    status      text        not null default 'queued',
    done        integer     not null default 0,
    total       integer     not null default 0,
    problems    json        not null default '[]',
    error       text,
    version_id  bigint,
    new_version boolean     not null default false,
    created_at  timestamptz not null default now(),
    finished_at timestamptz
);

-- What an unfinished import has stored and checked so far.
create table import_entry (
    import_id text    not null references dataset_import on delete cascade,
    position  integer not null,
    outcome   json    not null,
    primary key (import_id, position)
);

create table dataset_version (
    id         bigint generated always as identity primary key,
    name       text        not null,
    version    integer     not null,
    -- SHA-256 of the task, the classes and every sample's record.
    digest     text        not null,
    task       text        not null,
    classes    json        not null,
    sensors    json        not null,
    samples    integer     not null,
    objects    bigint      not null,
    splits     json        not null,
    scenes     json        not null,
    import_id  text        not null references dataset_import,
    created_at timestamptz not null default now(),
    -- When this content was last added. A reference without a number means the version added last.
    added_at   timestamptz not null default clock_timestamp(),
    unique (name, version),
    unique (name, digest)
);

alter table dataset_import add foreign key (version_id) references dataset_version;

create table dataset_sample (
    version_id   bigint  not null references dataset_version on delete cascade,
    split        text    not null,
    position     integer not null,
    name         text    not null,
    scenes       jsonb   not null,
    -- [{sha256, bytes}] in the artifact store.
    files        jsonb   not null,
    -- The file by which the same picture is recognised in another split or dataset.
    image_sha256 text    not null,
    objects      integer not null,
    -- The sample as model-zoo reads it: one line of JSON that names its own format.
    record       text    not null,
    primary key (version_id, split, position)
);

create index on dataset_sample (image_sha256);
