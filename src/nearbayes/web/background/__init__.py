"""What the server does beside answering requests: grading, staff's jobs and mirroring."""
