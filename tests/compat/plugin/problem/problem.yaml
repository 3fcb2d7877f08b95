problem_format_version: 2025-09
name: Span
limits:
  time_limit: 5
