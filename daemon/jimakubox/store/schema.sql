-- Times in `entries` are samples since the lecture began. Wall-clock times are Unix seconds and
-- serve only as labels and for expiry; order always comes from ids.

CREATE TABLE courses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    language TEXT NOT NULL,
    -- 0 deletes a transcript when its lecture ends; NULL keeps it until someone deletes it.
    keep_days INTEGER,
    room_code TEXT NOT NULL UNIQUE,
    keep_sound INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE lectures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id INTEGER REFERENCES courses ON DELETE CASCADE,
    language TEXT NOT NULL,
    started_at REAL NOT NULL,
    ended INTEGER NOT NULL DEFAULT 0,
    -- Time that has certainly passed since the lecture ended.
    age_seconds REAL NOT NULL DEFAULT 0,
    -- A trustworthy wall-clock time by which it had ended, once the box has had one.
    ended_by REAL
);
CREATE INDEX lectures_by_course ON lectures (course_id);

CREATE TABLE entries (
    lecture_id INTEGER NOT NULL REFERENCES lectures ON DELETE CASCADE,
    id INTEGER NOT NULL,
    raw TEXT NOT NULL,
    text TEXT NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    risk REAL NOT NULL,
    continues INTEGER NOT NULL,
    candidates TEXT NOT NULL,  -- JSON
    dropped INTEGER NOT NULL,
    absorbed INTEGER NOT NULL,
    checked INTEGER NOT NULL,
    version INTEGER NOT NULL,
    request_id TEXT NOT NULL,
    words TEXT NOT NULL,  -- JSON: the engine's evidence, for retraining
    PRIMARY KEY (lecture_id, id)
) WITHOUT ROWID;

-- Small JSON values by name: the pause, the prompter's set-up, pairings, the password's hash.
CREATE TABLE state (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
