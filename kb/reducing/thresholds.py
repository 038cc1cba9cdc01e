"""The numbers that bound a reduced log. Check a change with benchmarks/reducing.py."""

# A job, in bytes
WHOLE = 2**22  # up to which nothing is left out
ROOM = 20 * 2**20  # for what is kept of a larger one
SPARE_ROOM = 2**19  # of that, for lines that nothing is known to need

# Rows
BLOCK = 2**20  # characters worked on at a time
LONG_ROW = 2**14  # a longer line is kept or left out in parts
MAX_FORMS_BYTES = 2**23  # of a file's remembered forms; past it they are learnt anew
MAX_STRETCH_BYTES = 2**14  # of one row's surroundings, beyond the nearest

# What is kept of a file, in rows
MAX_FORMS = 1000  # the first of each distinct form
CROWDED = 4000  # distinct forms, or errors, in a job's earlier files
IN_A_CROWD = 24  # of either, which a further file then keeps
MAX_RECURRING = 200  # the last of each form that recurs
FULL_REPEATS = 4  # of an error, with all their surroundings: a job is restarted a few times
MAX_REMARKS = 4200  # of one form with a job's cue: a table has a row for each rank
REMARK_ENDS = 16  # at each end, of a form that has more
MAX_REMARK_FORMS = 1000
MAX_PHRASE_FORMS = 1000  # whose last row is kept, as the job may have gone on from the first
MAX_SPEAKERS = 2**13
SPEAKER_SAMPLE = 1000  # new rows of a batch, in which a way of naming ranks is looked for
SPEAKER_ROWS = 3  # the last of each rank
SPEAKER_FORMS = 8  # that a rank repeats, of which its last row is kept
MAX_SPOKEN = 2**16  # the first and last time that each rank printed each error
MAX_STATEMENTS = 200  # of versions
MAX_RESTATEMENTS = 64  # rows of one form that are read for another version
