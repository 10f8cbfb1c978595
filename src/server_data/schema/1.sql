-- Times are milliseconds since the Unix epoch.

CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    student_id TEXT,
    -- The ID, login or name by which the account is found on the roster.
    roster_key TEXT NOT NULL,
    code_hash TEXT NOT NULL UNIQUE,
    is_disabled INTEGER NOT NULL DEFAULT 0,
    answers_read_at INTEGER NOT NULL DEFAULT 0,
    UNIQUE (role, roster_key)
) STRICT;

CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts,
    expires INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_of_account ON sessions (account, expires);

CREATE TABLE problems (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- The place in the list of problems, or NULL if the problem is no longer served.
    position INTEGER,
    -- The path from which staff reload the problem.
    source BLOB NOT NULL,
    copy TEXT NOT NULL,
    -- While a rejudge waits to be applied: its copy, and the last submission before it began.
    rejudge_copy TEXT,
    rejudge_until INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts,
    problem INTEGER NOT NULL REFERENCES problems,
    time INTEGER NOT NULL,
    language TEXT,
    bytes INTEGER NOT NULL,
    -- A JSON list with each file's name, digest and size, and its path in the download if it was imported.
    files TEXT NOT NULL,
    code_version TEXT NOT NULL,
    -- JSON that says where imported work came from, or NULL for an upload.
    origin TEXT
) STRICT;
CREATE INDEX attempts ON submissions (account, problem);
CREATE INDEX submissions_of_account ON submissions (account);
CREATE INDEX submissions_of_problem ON submissions (problem);

CREATE TABLE results (
    submission INTEGER NOT NULL REFERENCES submissions,
    -- 0 for the result that is in force, and 1 for that of a rejudge that has not been applied.
    slot INTEGER NOT NULL,
    -- Whose fault a JE is, or NULL for any other verdict.
    fault TEXT,
    -- JSON with the verdict and the score, as students see them at each stage.
    summary TEXT NOT NULL,
    -- The whole result, as JSON that is compressed with zlib.
    report BLOB NOT NULL,
    PRIMARY KEY (submission, slot)
) STRICT;
CREATE INDEX judge_errors ON results (fault, submission) WHERE fault IS NOT NULL;

-- A row without an account is an announcement, and its text is in `answer`.
CREATE TABLE questions (
    id INTEGER PRIMARY KEY,
    account INTEGER REFERENCES accounts,
    problem INTEGER REFERENCES problems,
    submission INTEGER REFERENCES submissions,
    time INTEGER NOT NULL,
    text TEXT NOT NULL,
    answer TEXT,
    answer_time INTEGER,
    is_public INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX questions_of_account ON questions (account);
CREATE INDEX public_questions ON questions (is_public) WHERE is_public;

-- Every change that a marker has made. A later change to the same thing clears the row's `is_current`.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    -- The first row of the same action. An action is undone as a whole.
    action INTEGER NOT NULL,
    problem INTEGER NOT NULL REFERENCES problems,
    -- NULL, with an empty version, for the text and the deduction of a comment that students share.
    account INTEGER REFERENCES accounts,
    code_version TEXT NOT NULL,
    -- JSON that says what is decided, such as one rubric item.
    subject TEXT NOT NULL,
    -- JSON, or NULL if the decision was taken back.
    value TEXT,
    previous TEXT,
    author INTEGER NOT NULL REFERENCES accounts,
    time INTEGER NOT NULL,
    is_current INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX decisions_of_student ON decisions (problem, account);
CREATE INDEX decisions_of_action ON decisions (action);
