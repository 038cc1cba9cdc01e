"""`faultbook run`.

The process that stands beside the job uses the standard library alone and never touches the data.
Diagnosing is left to a second one, the reporter, whose slowness or death does the job no harm.
"""

AS_REPORTER = "--as-reporter"
