"""Many logs in; whether the job failed, who is to blame and who waited for whom out."""
