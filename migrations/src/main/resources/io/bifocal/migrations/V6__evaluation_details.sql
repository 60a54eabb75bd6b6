-- Evaluations that were made before this have none of them.
alter table evaluation
    -- The bootstrap interval of the headline metric: {low, high}.
    add column "interval" json,
    -- Curves, classes and the like, in a form that belongs to the task. Only for clean data.
    add column details    json,
    -- What the model's paper reports on this split: {source, metrics}.
    add column paper      json,
    -- The images on which the model did worst, each with the digest of a picture of it.
    add column worst      json not null default '[]';
