-- Columns of type json, unlike jsonb, keep the order of their keys for display.

create table experiment (
    id           text primary key,
    -- The order of submission, for queues and paging.
    seq          bigint generated always as identity unique,
    name         text        not null,
    model        text        not null,
    preset       text        not null,
    task         text        not null,
    -- The metric that stands for the rest.
    headline     text        not null,
    -- The experiment file as submitted, with its overrides applied.
    source       text        not null,
    -- The experiment file with every default filled in and every dataset pinned.
    spec         json        not null,
    spec_version integer     not null default 1,
    submitted_by text        not null,
    notes        json        not null,
    -- The epoch whose weights validation chose.
    best_epoch   integer,
    status       text        not null default 'queued',
    error        text,
    created_at   timestamptz not null default now(),
    started_at   timestamptz,
    finished_at  timestamptz
);

create index on experiment (status, seq);

create table experiment_data (
    experiment_id text    not null references experiment on delete cascade,
    position      integer not null,
    -- train, validate or test
    role          text    not null,
    label         text    not null,
    version_id    bigint  not null references dataset_version,
    split         text    not null,
    -- How many of its images are also trained on.
    overlap       integer not null,
    primary key (experiment_id, position)
);

create index on experiment_data (version_id);

-- Weights from outside, each by sha256:DIGEST and, if it was downloaded, by its name.
create table weight_file (
    name   text primary key,
    sha256 text   not null,
    bytes  bigint not null
);

create table initial_weights (
    experiment_id text primary key references experiment on delete cascade,
    source        text not null,
    parent_id     text references experiment,
    sha256        text,
    report        json
);

create index on initial_weights (parent_id);
create index on initial_weights (sha256);

create table stage (
    experiment_id text    not null references experiment on delete cascade,
    name          text    not null,
    position      integer not null,
    status        text    not null,
    pool          text,
    -- The fence: only the attempt with this number may write.
    attempt       integer not null default 0,
    -- Attempts begun since one last kept any work.
    fruitless     integer not null default 0,
    done          bigint  not null default 0,
    total         bigint  not null default 0,
    error         text,
    started_at    timestamptz,
    finished_at   timestamptz,
    primary key (experiment_id, name)
);

create table stage_attempt (
    experiment_id text        not null,
    stage         text        not null,
    number        integer     not null,
    worker        text        not null,
    hardware      text        not null,
    code_version  text        not null,
    error         text,
    started_at    timestamptz not null default now(),
    finished_at   timestamptz,
    primary key (experiment_id, stage, number),
    foreign key (experiment_id, stage) references stage on delete cascade
);

create table curve_point (
    experiment_id text        not null references experiment on delete cascade,
    step          integer     not null,
    epoch         float8      not null,
    time          timestamptz not null,
    "values"      json        not null,
    validation    jsonb       not null,
    primary key (experiment_id, step)
);

create index on curve_point (experiment_id, step) where validation <> '{}';

create table checkpoint (
    experiment_id text        not null references experiment on delete cascade,
    step          integer     not null,
    sha256        text        not null,
    bytes         bigint      not null,
    created_at    timestamptz not null default now(),
    primary key (experiment_id, step)
);

create index on checkpoint (sha256);

create table experiment_artifact (
    experiment_id text   not null references experiment on delete cascade,
    name          text   not null,
    sha256        text   not null,
    bytes         bigint not null,
    primary key (experiment_id, name)
);

create index on experiment_artifact (sha256);

create table evaluation (
    id            bigint generated always as identity primary key,
    experiment_id text    not null,
    data_position integer not null,
    -- clean, scene, or the name of a corruption
    test          text    not null,
    severity      integer,
    scene         text,
    images        integer not null,
    metrics       json    not null,
    foreign key (experiment_id, data_position) references experiment_data on delete cascade,
    unique nulls not distinct (experiment_id, data_position, test, severity, scene)
);

-- Joins dataset_sample on position, so that any slice of a split can be scored without the model.
create table image_score (
    evaluation_id bigint  not null references evaluation on delete cascade,
    position      integer not null,
    score         json    not null,
    primary key (evaluation_id, position)
);

create table export (
    experiment_id  text             not null,
    artifact       text             not null,
    max_abs_error  double precision not null,
    trained_score  double precision not null,
    exported_score double precision not null,
    images         integer          not null,
    primary key (experiment_id, artifact),
    foreign key (experiment_id, artifact) references experiment_artifact on delete cascade
);

create table model_version (
    name          text        not null,
    version       integer     not null,
    experiment_id text        not null unique references experiment,
    created_at    timestamptz not null default now(),
    primary key (name, version)
);
