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

-- A course's files are not kept, only the terms that were found in them.
CREATE TABLE materials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
    name TEXT NOT NULL,
    UNIQUE (course_id, name)
);

CREATE TABLE material_terms (
    material_id INTEGER NOT NULL REFERENCES materials ON DELETE CASCADE,
    text TEXT NOT NULL,
    reading TEXT NOT NULL,
    count INTEGER NOT NULL,
    origin TEXT NOT NULL,
    PRIMARY KEY (material_id, text)
) WITHOUT ROWID;

-- From the phrases that a person passed or typed.
CREATE TABLE transcript_terms (
    lecture_id INTEGER NOT NULL REFERENCES lectures ON DELETE CASCADE,
    text TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (lecture_id, text)
) WITHOUT ROWID;

-- Terms that a person added, gave a reading or removed. This outranks every other source.
CREATE TABLE own_terms (
    course_id INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
    text TEXT NOT NULL,
    reading TEXT NOT NULL,
    removed INTEGER NOT NULL,
    PRIMARY KEY (course_id, text)
) WITHOUT ROWID;

-- What corrections taught. A course keeps its lessons when their lecture is deleted.
CREATE TABLE lessons (
    course_id INTEGER REFERENCES courses ON DELETE CASCADE,
    lecture_id INTEGER,
    entry_id INTEGER,
    term TEXT NOT NULL,
    heard TEXT NOT NULL
);
CREATE INDEX lessons_by_course ON lessons (course_id);
CREATE INDEX lessons_by_entry ON lessons (lecture_id, entry_id);
CREATE TRIGGER lessons_go_with_unclaimed_lecture AFTER DELETE ON lectures BEGIN
    DELETE FROM lessons WHERE lecture_id = old.id AND course_id IS NULL;
END;

-- One row for each lecture that has not changed since it was indexed. See archive/index.py.
-- SQLite reaches a column by reading all that come before it, so the most often needed are first.
CREATE TABLE search_index (
    lecture_id INTEGER PRIMARY KEY REFERENCES lectures ON DELETE CASCADE,
    signature BLOB NOT NULL,
    sound BLOB NOT NULL,
    word_edges BLOB NOT NULL,
    text BLOB NOT NULL,
    text_places BLOB NOT NULL,
    sound_places BLOB NOT NULL
);
CREATE TRIGGER new_entry_outdates_index AFTER INSERT ON entries BEGIN
    DELETE FROM search_index WHERE lecture_id = new.lecture_id;
END;
CREATE TRIGGER edit_outdates_index AFTER UPDATE ON entries BEGIN
    DELETE FROM search_index WHERE lecture_id = new.lecture_id;
END;

-- A few seconds of Ogg Opus to a row, and only while the lecture's course keeps sound.
CREATE TABLE sounds (
    lecture_id INTEGER NOT NULL REFERENCES lectures ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    opus BLOB NOT NULL,
    UNIQUE (lecture_id, start)
);
CREATE TRIGGER sound_goes_with_consent AFTER UPDATE ON courses
WHEN old.keep_sound AND NOT new.keep_sound BEGIN
    DELETE FROM sounds WHERE lecture_id IN (SELECT id FROM lectures WHERE course_id = new.id);
END;
CREATE TRIGGER lecture_changes_course AFTER UPDATE ON lectures
WHEN old.course_id IS NOT new.course_id BEGIN
    UPDATE lessons SET course_id = new.course_id WHERE lecture_id = new.id;
    DELETE FROM sounds WHERE lecture_id = new.id
        AND NOT EXISTS (SELECT 1 FROM courses WHERE id = new.course_id AND keep_sound);
END;

-- A student's access to one course's transcripts. Only the digest of the secret is kept.
CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
    name TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE
);
