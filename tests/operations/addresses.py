"""Every address of the site, and who may use it. The names in braces are those of test_access.py's `school`."""

ANYONE = {"guest", "student", "other", "staff", "owner"}
MEMBERS = ANYONE - {"guest"}
STAFF = {"staff", "owner"}
OWNER = {"owner"}
THE_STUDENT = {"student"}  # whose attempts and own problem these are
THE_TEACHER = {"staff"}  # whose draft this is
NOBODY = set()
READERS = "those to whom the collection is visible"

TABLE = {
    "GET /": ANYONE,
    "GET /healthz": ANYONE,
    "POST /i18n/setlang/": ANYONE,
    # Exams and practice
    "GET /exams/": ANYONE,
    "GET /exams/{exam}/": READERS,
    "GET /exams/{own_exam}/": THE_STUDENT,
    "POST /exams/{exam}/start/": READERS,
    "POST /exams/{own_exam}/start/": THE_STUDENT,
    "POST /exams/{exam}/reveal/": READERS,
    "GET /exams/{exam}/answers/": READERS,
    "GET /exams/{own_exam}/answers/": THE_STUDENT,
    "GET /attempts/{open}/": THE_STUDENT,
    "POST /attempts/{open}/save/": THE_STUDENT,
    "POST /attempts/{open}/submit/": THE_STUDENT,
    "POST /attempts/{open}/discard/": THE_STUDENT,
    "GET /attempts/{submitted}/review/": THE_STUDENT,
    "GET /progress/": ANYONE,
    "GET /progress/missed/": ANYONE,
    "POST /problems/{problem}/report/": THE_STUDENT | STAFF,  # who have seen its key
    "GET /reports/": STAFF,
    "POST /reports/{problem}/close/": STAFF,
    # Runs
    "GET /runs/": ANYONE,
    "POST /runs/start/": STAFF,
    "GET /runs/grid/": STAFF,
    "GET /runs/{run}/": READERS,
    "GET /runs/{run}/configuration.json": READERS,
    "POST /runs/{run}/cancel/": STAFF,
    "POST /runs/{run}/retry/": STAFF,
    "GET /sweeps/{sweep}/": READERS,
    "POST /sweeps/{sweep}/cancel/": STAFF,
    "POST /sweeps/{sweep}/retry/": STAFF,
    # Leaderboard
    "GET /leaderboard/": ANYONE,
    "GET /leaderboard/town/": READERS,
    "GET /leaderboard/own/": NOBODY,
    "GET /results/{collection}/board.csv": READERS,
    "GET /results/{collection}/rows/{row}/": READERS,
    "GET /results/{collection}/compare/": READERS,
    "GET /results/{collection}/analysis/": STAFF,
    "GET /items/{problem}/": READERS,
    "GET /exams/{exam}/class/": STAFF,
    "GET /exams/{own_exam}/class/": NOBODY,
    "GET /ranking/": ANYONE,
    "GET /answer-sheets/": STAFF,
    "GET /submit/": STAFF,
    # Authoring
    "GET /import/": STAFF,
    "GET /import/template.csv": ANYONE,
    "GET /import/{draft}/": THE_TEACHER,
    "GET /import/{draft}/mend/": THE_TEACHER,
    "GET /import/{draft}/suggestions/": THE_TEACHER,
    "POST /import/{draft}/discard/": THE_TEACHER,
    "GET /ask/": MEMBERS,
    "GET /exams/{exam}/edit/": STAFF,
    "GET /exams/{own_exam}/edit/": NOBODY,
    "GET /exams/{exam}/add/title/": STAFF,
    "GET /exams/{exam}/print/": READERS,
    "GET /exams/{own_exam}/print/": THE_STUDENT,
    "GET /exams/{exam}/print/key/": READERS,  # with the keys that each has seen
    "GET /exams/{exam}/export.json": STAFF,
    "GET /exams/{own_exam}/export.json": THE_STUDENT,
    "GET /exams/{exam}/delete/": STAFF,
    "GET /exams/{own_exam}/delete/": THE_STUDENT,
    "GET /problems/{problem}/edit/": STAFF,
    "GET /problems/{problem}/remove/": STAFF,
    "GET /collections/{collection}/": STAFF,
    "GET /collections/{collection}/delete/": STAFF,
    # API
    "GET /api/": ANYONE,
    "GET /api/openapi.json": ANYONE,
    "GET /api/collections": ANYONE,
    "GET /api/exams": ANYONE,
    "GET /api/exams/{exam}": READERS,
    "GET /api/exams/{own_exam}": THE_STUDENT,
    "GET /api/runs": ANYONE,
    "GET /api/runs/{run}": READERS,
    "GET /api/runs/{run}/answers": READERS,
    "GET /api/leaderboard/town": READERS,
    # Accounts
    "GET /account/": MEMBERS,  # and guests with a history
    "GET /account/export/": MEMBERS,
    "GET /account/delete/": MEMBERS,
    "GET /account/password/": MEMBERS,
    "GET /account/login/": ANYONE,
    "POST /account/logout/": ANYONE,
    "GET /account/join/": NOBODY,
    "GET /account/join/{token}/": ANYONE,
    "GET /account/join/guessed/": NOBODY,
    "GET {reset_link}": ANYONE,
    "GET /members/": OWNER,
    "GET /members/{member}/": OWNER,
    "POST /members/{member}/reset/": OWNER,
    "POST /members/{member}/remove/": OWNER,
    "POST /invitations/": OWNER,
    "GET /invitations/{invitation}/": OWNER,
}
