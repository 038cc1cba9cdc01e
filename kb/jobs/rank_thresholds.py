"""The numbers that tune how ranks are told apart and blamed. Check with benchmarks/jobs.py."""

# Lines that are read, which bounds the work on a large log
OWN_ENDS = (5, 30)  # the first and the last of one process's file
SHARED_ENDS = (5_000, 30_000)  # of a file that several processes write
MAX_CUED_LINES = 20_000  # for each cue in a file
CONTEXT_REACH = 3  # above and below a remark, in which the rest of its facts stand
SIGNED_LINES = (2, 8)  # before and after a line that names the rank of an error's whole text
LAST_WORDS = 2  # of each process, which are read closely even where they repeat another's

MIN_LABELLED_SHARE = 0.5  # of a file's lines; with fewer, "12: " is no task's label
SURVIVAL_LINES = 3  # ordinary records after an error, where none of them counts steps
MAX_WORLD = 2**16  # a larger number is no count of ranks
RANKS_ON_A_HOST = 16  # at most; in a larger job a local rank need not be the global one

MIN_WITNESSES = 2  # victims, without which a worker with no log of its own is not blamed
MIN_MAJORITY = 2  # workers that agree, beside which another one differs
LIKE_TERMS = 5  # at the start of two errors, which then count as one
COMPARED_VICTIMS = 4  # whose lines show how a line that was cut off would have gone on
MAX_OPERATIONS_APART = 100  # two ranks further apart are counting in different groups
