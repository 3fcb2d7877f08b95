problem_format_version: 2025-09
name: Mischief
limits:
  time_limit: 1
  memory: 64
  output: 4
