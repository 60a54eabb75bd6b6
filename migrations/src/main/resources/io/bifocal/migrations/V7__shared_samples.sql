-- A sample is stored once, however many versions hold it.
create table sample (
    -- Of the record, in UTF-8.
    sha256       text collate "C" primary key,
    name         text    not null,
    scenes       jsonb   not null,
    -- [{sha256, bytes}] in the artifact store.
    files        jsonb   not null,
    -- The file by which the same picture is recognised in another split or dataset.
    image_sha256 text    not null,
    objects      integer not null,
    -- The sample as model-zoo reads it: one line of JSON that names its own format.
    record       text    not null,
    -- The thumbnail by which a near duplicate is recognised; empty if none was made.
    look         text    not null
);

create table dataset_split (
    version_id bigint not null references dataset_version on delete cascade,
    split      text   not null,
    -- Keys of sample, in their fixed order.
    samples    text[] collate "C" not null,
    primary key (version_id, split)
);

insert into sample
select encode(sha256(convert_to(record, 'UTF8')), 'hex'), name, scenes, files, image_sha256, objects, record, ''
from dataset_sample
on conflict do nothing;

insert into dataset_split
select version_id, split, array_agg(encode(sha256(convert_to(record, 'UTF8')), 'hex') order by position)
from dataset_sample
group by version_id, split;

drop table dataset_sample;

create view dataset_sample as
select d.version_id, d.split, (member.place - 1)::integer as position,
    s.name, s.scenes, s.files, s.image_sha256, s.objects, s.record, s.look
from dataset_split d
cross join unnest(d.samples) with ordinality member (sha256, place)
join sample s using (sha256);

-- The second sensor's polarity, range and homography, where the dataset states them.
alter table dataset_version add calibration json not null default '{}';

alter table dataset_import
    -- A dataset.yaml that came with the request.
    add description text,
    -- As `dataset check --json` prints it. A version's report is that of the import that made it.
    add report json;

update dataset_import i
set report = json_build_object(
    'task', v.task, 'sensors', v.sensors, 'classes', v.classes, 'samples', v.samples, 'objects', v.objects,
    'splits', v.splits, 'problems', i.problems)
from dataset_version v
where v.id = i.version_id;

alter table dataset_import drop problems;

-- What imports have read and stored, kept so that neither a restart nor a later import reads it again.
drop table import_entry;

create table checked_entry (
    -- A digest of all that the outcome depends on: the code, the rules and the state of each file.
    key       text collate "C" not null,
    import_id text    not null references dataset_import on delete cascade,
    usable    boolean not null,
    outcome   text    not null,
    files     text    not null,
    primary key (key, import_id)
);

create index on checked_entry (import_id);

-- How many of a split's images closely resemble one that the model learns from, beside those counted in overlap.
alter table experiment_data add near_duplicates integer not null default 0;
