"""The numbers that tune what a case expects of a log. A change needs a new `EXTRACTOR_VERSION`.

A name in brackets is the measure of `benchmarks.thresholds` that moves when the number is switched
off: own, corpus or catalogue. [rule] marks one that a rule needs, and that no measure set.
"""

# Which words count
TITLE_FACTOR = 3  # the title names what tells a failure from its look-alikes [own]
SYMPTOM_FACTOR = 2  # the symptom also names what merely comes along [corpus]
OPEN_NAME = 0.5  # the weight of a name that neither gives, which is likely to vary [own]
NAMED_PART = 0.6  # of a name's letters, for a word of the title to stand for it [rule]
MIN_FUNCTION_LETTERS = 8  # `Init` and `Run` are in every namespace [rule]
NAMED_NUMBER_DIGITS = 4  # a shorter number in a title is a count, and no code [rule]
BARE_RELAY = 8  # named weight under which a relay says nothing but its code [catalogue]
SAME_FRAME = 0.8  # of its words, for two examples to have one sentence with a parameter [rule]

# Which clause the case is about
DECISIVE = 0.6  # the importance from which one clause can identify the failure
BASE_SCORE = 0.1  # so that clauses which nothing names still have an order
CAUSE_BONUS = 4  # the most that being the example's cause adds [own]
RUN_BONUS = 0.5  # for neighbours that are both named [catalogue]
RELAY_FACTOR = 0.5  # a line that passes on a code is alike in many failures [catalogue]
ASIDE_FACTOR = 0.5  # a warning beside an error is seldom the subject [own]
MIN_QUOTE_TERMS = 3  # a shorter quote in a symptom is a name, and no message [catalogue]
QUIET_SHARE = 0.5  # of a line with no sign of failure, which the case must name [rule]
WHOLE_EXAMPLE_LINES = 3  # so short an example with no error is all meant [catalogue]

# Bounds on a profile's size, which every match reads
MAX_EXPECTED = 12  # clauses
MAX_QUIET_LINES = 60  # of an example, in which such lines are looked for
