-- Accepted work that has not ended. A row is written with its subject and removed when the subject ends.
create table open_workflow (
    kind       text    not null,
    subject_id text    not null,
    seq        bigint generated always as identity unique,
    input      json    not null,
    started    boolean not null default false,
    checked_at timestamptz not null default now(),
    primary key (kind, subject_id)
);

-- What MLflow has yet to be told. A row is written with the change and removed once MLflow has it.
create table mlflow_outbox (
    id            bigint generated always as identity primary key,
    experiment_id text        not null references experiment on delete cascade,
    topic         text        not null,
    failures      integer     not null default 0,
    due_at        timestamptz not null default now()
);

create table mlflow_run (
    experiment_id        text primary key references experiment on delete cascade,
    mlflow_experiment_id text    not null,
    run_id               text    not null,
    -- The last step of the curves that MLflow has.
    step                 integer not null default 0
);
